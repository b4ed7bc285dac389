package org.jadios.cli.jadios.convert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.DataType;
import org.jadios.ReadEngine;
import org.jadios.Value;
import org.jadios.Variable;
import org.jadios.WriteEngine;
import org.jadios.cli.testing.Cli;
import org.jadios.cli.testing.Samples;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** {@code jadios convert} replays and records SST streams, and {@code bpls --follow} lists them. */
@Timeout(60)
class StreamConvertTest {
    @TempDir
    Path folder;

    private static <T> CompletableFuture<T> inBackground(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, task -> new Thread(task).start());
    }

    @Test
    void aReplayIsListedAndRecordedLikeItsFile() throws IOException {
        Path original = Samples.kinds(folder.resolve("original.bp"));
        Path stream = folder.resolve("live.sst");
        Path copy = folder.resolve("copy.bp");
        CompletableFuture<String> replay = inBackground(
                () -> Cli.ok("convert", original, stream, "--ranks", Samples.RANKS, "-W", "RendezvousReaderCount=3"));
        CompletableFuture<Cli.Result> listing = inBackground(() -> Cli.bpls(stream, "--follow -lad"));
        CompletableFuture<Cli.Result> byEngine =
                inBackground(() -> Cli.bpls(folder.resolve("live"), "--follow -lad -E SST"));

        assertThat(Cli.ok("convert", stream, copy, "--ranks", Samples.RANKS, "--compress", "zstd"))
                .contains("in 3 steps");
        assertThat(replay.join()).contains("in 3 steps");
        assertThat(Samples.contents(copy)).isEqualTo(Samples.contents(original));
        assertThat(listing.join().checkedOut())
                .contains("Step 2")
                .isEqualTo(Cli.bpls(original, "--follow -lad").checkedOut())
                .isEqualTo(byEngine.join().checkedOut());
        assertThat(Cli.names(folder)).containsExactly("copy.bp", "original.bp");
    }

    @Test
    void aRecordingKeepsItsStepsWhenTheWriterDies() {
        Path copy = folder.resolve("copy.bp");
        CompletableFuture<Cli.Result> recorder =
                inBackground(() -> Cli.run("convert", folder.resolve("live.sst"), copy, "-x", "b"));
        AdiosIO io = Adios.create().declareIO("live");
        io.setEngine("SST");
        io.setParameter("QueueLimit", "1");
        Value<Long> a = io.defineValue("a", DataType.INT64);
        Value<Long> b = io.defineValue("b", DataType.INT64);
        WriteEngine out = io.openWriter(folder.resolve("live"));
        for (long step = 0; step < 3; step++) {
            out.beginStep();
            out.put(a, 10 + step);
            out.put(b, step);
            out.endStep();
        }
        out.beginStep();
        assertThatThrownBy(out::close).hasMessageContaining("dropped");

        assertThat(recorder.join().exitCode()).isEqualTo(2);
        assertThat(recorder.join().err()).contains("ended without closing", "recorded so far");
        try (ReadEngine in = Adios.open(copy)) {
            assertThat(in.info().unclosed()).isFalse();
            assertThat(in.variables()).extracting(Variable::name).containsExactly("a");
            assertThat(in.get(a, 1)).isEqualTo(11);
        }
    }

    @Test
    void aRecordingThatMissesStepsSaysSo() {
        CompletableFuture<Cli.Result> recorder =
                inBackground(() -> Cli.run("convert", folder.resolve("live.sst"), folder.resolve("copy.bp")));
        AdiosIO io = Adios.create().declareIO("live");
        io.setEngine("SST");
        try (WriteEngine out = io.openAppender(folder.resolve("live"), 7)) {
            out.beginStep();
            out.put(io.defineValue("a", DataType.INT64), 1L);
            out.endStep();
        }
        assertThat(recorder.join().exitCode()).isZero();
        assertThat(recorder.join().err()).contains("its step 7 is step 0 of");
    }

    @Test
    void optionsThatNeedAFileAreRefused() {
        Path stream = folder.resolve("live.sst");
        assertThat(Cli.error("convert", stream, folder.resolve("copy.bp"), "--steps", "1"))
                .contains("--steps");
        assertThat(Cli.bpls(stream, "-l").err()).contains("--follow");
    }
}
