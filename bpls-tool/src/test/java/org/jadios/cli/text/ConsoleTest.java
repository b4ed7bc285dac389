package org.jadios.cli.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jadios.UsageException;
import org.junit.jupiter.api.Test;

class ConsoleTest {
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();

    @Test
    void aFailureIsOneLineAfterTheOutputSoFar() {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Console console = console(out);
        int code = console.run(3, () -> {
            console.out().print("so far");
            throw new UsageException("two\n  lines");
        });
        assertThat(code).isEqualTo(3);
        assertThat(out.toString(StandardCharsets.UTF_8)).isEqualTo("so far");
        assertThat(errors()).containsExactly("tool: two lines");
    }

    @Test
    void aStackTraceFollowsWhenAskedFor() {
        Console console = console(OutputStream.nullOutputStream());
        console.showStackTraces();
        assertThat(console.report(new CommandException(4, "gone"), 1)).isEqualTo(4);
        assertThat(errors())
                .startsWith("tool: gone")
                .anyMatch(line -> line.contains("at " + getClass().getName()));
    }

    @Test
    void aFullDiskIsAFailure() {
        Console console = console(new OutputStream() {
            @Override
            public void write(int oneByte) throws IOException {
                throw new IOException("No space left on device");
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                write(0);
            }
        });
        int code = console.run(1, () -> {
            console.out().print("lost");
            return 0;
        });
        assertThat(code).isEqualTo(1);
        assertThat(errors()).containsExactly("tool: Cannot write to the target: No space left on device");
    }

    private Console console(OutputStream out) {
        return new Console(
                "tool", new BufferedOutput(out, "the target"), new PrintStream(err, true, StandardCharsets.UTF_8));
    }

    private List<String> errors() {
        return err.toString(StandardCharsets.UTF_8).lines().toList();
    }
}
