package org.jadios.tests.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.jadios.DataType.FLOAT64;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.assertj.core.util.Throwables;
import org.jadios.Adios;
import org.jadios.AdiosException;
import org.jadios.Box;
import org.jadios.DamagedException;
import org.jadios.NotFoundException;
import org.jadios.ReadBatch;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.StepStatus;
import org.jadios.StreamEngine;
import org.jadios.UnsupportedException;
import org.jadios.Variable;
import org.jadios.Verification;
import org.jadios.cli.jadios.Jadios;
import org.jadios.cli.testing.Cli;
import org.jadios.examples.Example;
import org.jadios.tests.faults.Workload;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Datasets on a web server give the values of the local files, or a clear error. */
class HttpReadingTest {
    /** Its array is several pages long. */
    private static final Workload WIDE = new Workload(9000, List.of("Durability=None"));

    @TempDir
    Path dir;

    private WebServer web;

    @BeforeEach
    void serve() throws IOException {
        web = new WebServer(dir);
    }

    @AfterEach
    void stop() {
        web.close();
    }

    @ParameterizedTest
    @CsvSource({
        "a.bp, '', false, 404",
        "a b+ü%41.bp, Compress=zstd, false, 403",
        "a.bp, Checksums=Off, true, 404",
        "a.h5, '', false, 403",
        "a.h5, Compress=zstd, true, 404"
    })
    void readsEveryStep(String name, String options, boolean ignoresRanges, int statusOfMissing) {
        WIDE.with(options).write(dir.resolve(name), 2, 7, 3);
        web.ignoresRanges = ignoresRanges;
        web.statusOfMissing = statusOfMissing;
        assertThat(WIDE.runs(web.path(name))).containsExactly(7L, 7L, 7L);
        assertThat(WIDE.io().verify(web.path(name)).damage()).isEmpty();
        try (StreamEngine in = WIDE.io().openStream(web.path(name).toUri())) {
            for (int step = 0; step < 3; step++) {
                assertThat(in.beginStep(Duration.ZERO)).isEqualTo(StepStatus.OK);
                assertThat(WIDE.check(in, step)).isEqualTo(7);
            }
            assertThat(in.beginStep(Duration.ZERO)).isEqualTo(StepStatus.END_OF_STREAM);
        }
    }

    /** Its block takes several requests, whose ranges are used as they arrive. */
    @ParameterizedTest
    @CsvSource({"a.bp, On", "a.bp, Off", "a.h5, On"})
    void readsOverlappingPartsOfALargeBlockThroughFaults(String name, String checksums) throws IOException {
        Workload large = new Workload(120_000, List.of("Durability=None", "Checksums=" + checksums));
        large.write(dir.resolve(name), 1, 7, 1);
        Random random = new Random(3);
        try (FaultyProxy proxy = new FaultyProxy(web.port());
                ReadEngine local = Adios.open(dir.resolve(name));
                ReadEngine in = Adios.open(Adios.path(proxy.url() + "/" + name))) {
            proxy.injectAtRandom(2, 0.3);
            large.check(in, 0);
            ReadBatch batch = in.batch();
            Map<Selection, Supplier<double[]>> gets = new HashMap<>();
            for (int i = 0; i < 12; i++) {
                long[] start = {random.nextInt(6), random.nextInt(60_000)};
                Selection part = Selection.box(Box.of(start, new long[] {
                            1 + random.nextInt(6), 1 + random.nextInt(i % 2 == 0 ? 60_000 : 50)
                        }))
                        .strided(1, 1 + i % 3);
                gets.put(part, batch.add(in.variable("T", FLOAT64), part));
            }
            batch.run();
            gets.forEach((part, values) -> assertThat(
                            Arrays.mismatch(values.get(), local.get(local.variable("T", FLOAT64), part)))
                    .isEqualTo(-1));
        }
    }

    @Test
    void damageInALargeBlockIsFound() throws IOException {
        Path data = new Workload(120_000, List.of("Durability=None"))
                .write(dir.resolve("a.bp"), 1, 7, 1)
                .resolve("data.0");
        byte[] bytes = Files.readAllBytes(data);
        bytes[6_000_000] ^= 1;
        for (int length : new int[] {bytes.length, 5_000_000}) {
            Files.write(data, Arrays.copyOf(bytes, length));
            assertThatThrownBy(() -> Adios.read(web.path("a.bp"), "T", FLOAT64))
                    .isInstanceOf(DamagedException.class)
                    .hasMessageContainingAll(
                            "'T'", web.url("a.bp/data.0"), length == bytes.length ? "checksum" : "has 5000000 bytes");
        }
    }

    /** No data file is sent until all four have been asked for. */
    @Test
    void verifyAsksForManyBlocksAtOnceAndReportsAsOnDisk() throws IOException {
        Path local = WIDE.with("NumSubFiles=4 NumAggregators=4").write(dir.resolve("a.bp"), 4, 7, 3);
        for (String name : List.of("data.1", "data.3")) {
            byte[] bytes = Files.readAllBytes(local.resolve(name));
            bytes[100_000] ^= 1;
            bytes[300_000] ^= 1;
            Files.write(local.resolve(name), bytes);
        }
        Set<String> asked = ConcurrentHashMap.newKeySet();
        CompletableFuture<Boolean> together = new CompletableFuture<>();
        web.interceptor = exchange -> {
            String name = exchange.getRequestURI().getPath();
            if (name.contains("/data.")) {
                if (asked.add(name) && asked.size() == 4) {
                    together.complete(true);
                }
                together.completeOnTimeout(false, 30, TimeUnit.SECONDS).join();
            }
            return false;
        };
        Verification remote = WIDE.io().verify(web.path("a.bp"));
        Verification onDisk = WIDE.io().verify(local);
        assertThat(together).isCompletedWithValue(true);
        assertThat(remote.checkedBytes()).isEqualTo(onDisk.checkedBytes());
        assertThat(remote.damage())
                .hasSize(4)
                .map(line -> line.replace(web.url("a.bp"), local.toString()))
                .isEqualTo(onDisk.damage());
    }

    @Test
    void aServerThatIgnoresRangesSendsAFileOnce() {
        WIDE.write(dir.resolve("a.h5"), 1, 7, 4);
        web.ignoresRanges = true;
        assertThat(WIDE.runs(web.path("a.h5"))).hasSize(4);
        // Its start, and then the whole, at most once for each of the threads that first need it.
        assertThat(web.requests)
                .filteredOn(request -> request.startsWith("/a.h5 "))
                .hasSizeBetween(2, 3);
    }

    @ParameterizedTest
    @CsvSource({"a.bp, ''", "a.bp, Checksums=Off", "a.h5, ''", "a.h5, Checksums=Off"})
    void neverMixesTwoVersions(String name, String options) {
        Workload workload = WIDE.with(options);
        workload.write(dir.resolve(name), 1, 1, 3);
        try (ReadEngine in = Adios.open(web.path(name))) {
            Variable<double[]> t = in.variable("T", FLOAT64);
            workload.write(dir.resolve(name), 1, 2, 3);
            assertThatThrownBy(() -> in.get(t, Selection.all().atStep(2)))
                    .isInstanceOf(AdiosException.class)
                    .isNotInstanceOf(DamagedException.class)
                    .hasMessageContainingAll(web.url(name), "'T'", "overwritten");
        }
    }

    @Test
    void aMissingDatasetOrDataFileIsNamed() throws IOException {
        assertThatThrownBy(() -> Adios.open(web.path("no.bp")))
                .isInstanceOf(NotFoundException.class)
                .hasMessageContaining(web.url("no.bp"));
        Files.delete(WIDE.write(dir.resolve("a.bp"), 1, 1, 1).resolve("data.0"));
        assertThatThrownBy(() -> WIDE.runs(web.path("a.bp")))
                .isInstanceOf(DamagedException.class)
                .hasMessageContaining(web.url("a.bp/data.0") + " is missing");
    }

    /** An open also asks for the files that a BP folder of that name would have. */
    @ParameterizedTest
    @CsvSource({"400", "405", "200"})
    void aFileIsReadWhateverTheServerSaysOfNamesBelowIt(int status) {
        WIDE.write(dir.resolve("a.h5"), 1, 7, 2);
        // A download script ignores what follows its name.
        web.interceptor = exchange -> exchange.getRequestURI().getPath().startsWith("/a.h5/")
                && (status == 200 ? WebServer.redirect(exchange, web.url("a.h5")) : WebServer.reply(exchange, status));
        assertThat(WIDE.runs(web.path("a.h5"))).containsExactly(7L, 7L);
        try (StreamEngine in = WIDE.io().openStream(web.path("a.h5"))) {
            assertThat(in.beginStep(Duration.ZERO)).isEqualTo(StepStatus.OK);
        }
    }

    @Test
    void whatAWebServerCannotDoIsRefused() {
        WIDE.write(dir.resolve("a_0.bp"), 1, 1, 1);
        assertThatThrownBy(() -> Adios.open(Adios.path(web.url("a_%06T.bp"))))
                .isInstanceOf(UnsupportedException.class)
                .hasMessageContaining("open each file by its name");
        for (String name : List.of("a_0.bp", "new.bp", "new.h5")) {
            assertThatThrownBy(() -> WIDE.io().openWriter(web.path(name)))
                    .isInstanceOf(UnsupportedException.class)
                    .hasMessageContaining(web.url(name));
        }
    }

    @Test
    void thePasswordAndQueryReachTheServerAndNoMessage() {
        WIDE.write(dir.resolve("a.bp"), 1, 1, 1);
        String site = web.url("").replace("//", "//me:open%40sesame@");
        assertThat(Cli.ok("verify", site + "a.bp?token=sesame"))
                .contains(web.url("a.bp"))
                .doesNotContain("sesame");
        String basic = "Basic " + Base64.getEncoder().encodeToString("me:open@sesame".getBytes(UTF_8));
        assertThat(web.requests).isNotEmpty().allMatch(request -> request.endsWith("?token=sesame " + basic));

        web.interceptor = exchange -> WebServer.reply(exchange, 401);
        assertThat(Cli.error("stats", site + "a.bp?token=sesame", "T")).contains("denies access (HTTP 401)");
        for (String url : List.of(
                site + "a.bp?token=sesame",
                site + "a|b?token=sesame",
                "s3://me:sesame@runs/a",
                "ftp://me:sesame@host/a")) {
            assertThat(Cli.error("stats", url, "T")).doesNotContain("sesame");
            assertThat(Cli.error("verify", "a.bp", url)).doesNotContain("sesame");
            assertThat(catchThrowable(() -> Adios.open(Adios.path(url))))
                    .satisfies(failure ->
                            assertThat(Throwables.getStackTrace(failure)).doesNotContain("sesame"));
        }
    }

    @Test
    @Tag("slow")
    void theExamplesQuoteNoPassword() {
        String url = web.url("a.bp?token=sesame").replace("//", "//me:sesame@");
        assertThat(Command.run(Tools.java(Example.class), "watch", url).err())
                .contains(web.url("a.bp"))
                .doesNotContain("sesame");
    }

    @Test
    void aRedirectToAnotherServerGetsNoCredentials() throws IOException {
        WIDE.write(dir.resolve("a.bp"), 1, 1, 1);
        try (WebServer other = new WebServer(dir)) {
            web.interceptor = exchange -> WebServer.redirect(
                    exchange, other.url(exchange.getRequestURI().getPath().substring(1)));
            assertThat(WIDE.runs(Adios.path(web.url("a.bp?token=sesame").replace("//", "//me:sesame@"))))
                    .containsExactly(1L);
            assertThat(other.requests)
                    .isNotEmpty()
                    .allMatch(request -> request.endsWith(" null") && !request.contains("sesame"));
        }
    }

    @ParameterizedTest
    @CsvSource({"file:///a.bp, not followed", "/loop, more than 8 times", "|, no valid URL"})
    void aBadRedirectIsAnError(String location, String reason) {
        web.interceptor = exchange -> WebServer.redirect(exchange, location);
        assertThatThrownBy(() -> Adios.open(web.path("a.bp")))
                .isInstanceOf(AdiosException.class)
                .hasMessageContaining(reason);
    }

    @Test
    void aReplyWithAnotherRangeIsAskedForAgain() {
        WIDE.with("Checksums=Off").write(dir.resolve("a.bp"), 1, 1, 2);
        AtomicInteger count = new AtomicInteger();
        web.interceptor = exchange -> {
            web.shift = count.incrementAndGet() % 3 == 0 ? 8 : 0;
            return false;
        };
        assertThat(WIDE.runs(web.path("a.bp"))).containsExactly(1L, 1L);
    }

    @ParameterizedTest
    @CsvSource({"a.bp, Checksums=Off", "a.bp, Compress=zstd", "a.h5, Checksums=Off"})
    void passingFaultsChangeNoValue(String name, String options) throws IOException {
        WIDE.with(options).write(dir.resolve(name), 2, 7, 3);
        try (FaultyProxy proxy = new FaultyProxy(web.port())) {
            proxy.injectAtRandom(1, 0.2);
            assertThat(WIDE.runs(Adios.path(proxy.url() + "/" + name))).containsExactly(7L, 7L, 7L);
        }
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource({"head, does not answer", "body, has sent nothing for 1 s", "busy, HTTP 503", "range, were asked for"})
    void aLastingFaultEndsInAnError(String fault, String reason) {
        WIDE.write(dir.resolve("a.h5"), 1, 1, 1);
        web.shift = fault.equals("range") ? 1 : 0;
        web.interceptor = exchange -> {
            if (fault.equals("body")) {
                exchange.sendResponseHeaders(200, 1000);
                exchange.getResponseBody().write(new byte[10]);
                exchange.getResponseBody().flush();
            }
            // Until the server closes.
            while (Set.of("head", "body").contains(fault)
                    && !Thread.currentThread().isInterrupted()) {
                LockSupport.park();
            }
            return fault.equals("busy") && WebServer.reply(exchange, 503);
        };
        Command.Result result = Command.run(
                Tools.java(Jadios.class, "-Djadios.requestTimeout=1", "-Djadios.requestAttempts=2"),
                "stats",
                web.url("a.h5"),
                "T");
        assertThat(result.exitCode()).isEqualTo(2);
        assertThat(result.err())
                .contains(web.url("a.h5"), "in 2 attempts", reason)
                .hasLineCount(1);
    }

    @Tag("slow")
    @Test
    void aRefusedSourceDoesNotShortenAVirtualArray() {
        Command.run(Tools.hdf5("python"), Tools.root().resolve("src/test/resources/hdf5/write_frames.py"), dir)
                .checkedOut();
        assertThat(Adios.read(web.path("all.h5"), "v", FLOAT64)).containsExactly(0, 1, 2);
        web.interceptor =
                exchange -> exchange.getRequestURI().getPath().equals("/frame2.h5") && WebServer.reply(exchange, 403);
        assertThatThrownBy(() -> Adios.read(web.path("all.h5"), "v", FLOAT64))
                .isInstanceOf(AdiosException.class)
                .hasMessageContainingAll("frame2.h5", "denies access");
        assertThat(Adios.read(web.path("all.h5"), "plain", FLOAT64)).containsExactly(7);
    }

    /** Python's server is the one that people have at hand. It ignores ranges, has no ETags, and lists folders. */
    @Tag("slow")
    @Test
    void theCommandsWorkOnPythonsServer() throws InterruptedException {
        List<String> names = List.of("heat.bp", "heat.h5");
        names.forEach(name -> WIDE.write(dir.resolve(name), 2, 1, 2));
        try (Command python = Command.start(
                Tools.hdf5("python"), "-u", "-m", "http.server", "--bind", "127.0.0.1", "--directory", dir, 0)) {
            Matcher started = Pattern.compile("http://127.0.0.1:\\d+/").matcher("");
            while (!started.reset(python.output()).find()) {
                assertThat(python.process().isAlive()).as(python.errors()).isTrue();
                Thread.sleep(50);
            }
            for (String name : names) {
                Path local = dir.resolve(name);
                String url = started.group() + name;
                assertThat(Cli.bpls(Adios.path(url), "-l").checkedOut())
                        .isEqualTo(Cli.bpls(local, "-l").checkedOut());
                assertThat(Cli.ok("stats", url, "T")).isEqualTo(Cli.ok("stats", local, "T"));
                assertThat(Cli.ok("plot", url, "T"))
                        .isEqualTo(Cli.ok("plot", local, "T").replace(local.toString(), url));
                Cli.ok("export", url, "T", "-o", dir.resolve("T.npy"));
                Cli.ok("convert", url, dir.resolve("copy of " + name));
                Cli.ok("diff", dir.resolve("copy of " + name), url);
                assertThat(Cli.error("export", url, "T", "-o", url + ".npy")).contains("Name a local file");
                assertThat(Cli.error("xdmf", url)).contains("jadios convert");
            }
        }
    }

    @Tag("slow")
    @Test
    void readsThePublicDatasetsAsFromDisk() throws IOException {
        Path shared = Tools.publicData().getParent();
        List<Path> datasets = new ArrayList<>();
        for (String folder : List.of("public-data", "public-hdf5")) {
            try (Stream<Path> all = Files.walk(shared.resolve(folder), 2)) {
                all.filter(path -> path.toString().matches(".*\\.(bp[45]?|h5|hdf5|nc)"))
                        .sorted()
                        .forEach(datasets::add);
            }
        }
        assertThat(datasets).hasSizeGreaterThan(100);
        try (WebServer server = new WebServer(shared)) {
            for (Path dataset : datasets) {
                Path remote = server.path(shared.relativize(dataset).toString());
                Cli.Result local = Cli.run("diff", dataset, dataset);
                Cli.Result fetched = Cli.run("diff", dataset, remote);
                assertThat(fetched.exitCode()).as("%s", fetched).isEqualTo(local.exitCode());
            }
        }
    }
}
