package org.jadios.cli.text;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The buffered stream to which a command writes its results, as UTF-8 text or bytes. Unlike {@code System.out} it takes
 * no lock, and a failed write throws: {@link BrokenPipe} under {@code | head}, and otherwise an
 * {@link UncheckedIOException}. Not thread-safe.
 */
public final class BufferedOutput extends OutputStream {
    private static final int LONGEST_NUMBER = 20;

    private final OutputStream target;
    private final String name;
    private final byte[] buffer = new byte[1 << 16];
    private int used;

    /** The other end of the pipe was closed. {@link Console} ends the command without a message. */
    public static final class BrokenPipe extends RuntimeException {
        private static final long serialVersionUID = 1;

        private BrokenPipe(IOException cause) {
            super(cause);
        }
    }

    /** Wraps a stream. Error messages refer to it by the given name. */
    public BufferedOutput(OutputStream target, String name) {
        this.target = target;
        this.name = name;
    }

    /** Returns the process's standard output. */
    public static BufferedOutput standard() {
        return new BufferedOutput(new FileOutputStream(FileDescriptor.out), "the standard output");
    }

    /** Creates or replaces a file. */
    public static BufferedOutput toFile(Path file) {
        try {
            return new BufferedOutput(Files.newOutputStream(file), file.toString());
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot create the output file", e);
        }
    }

    /** Adds text. */
    public BufferedOutput print(String text) {
        write(text.getBytes(StandardCharsets.UTF_8));
        return this;
    }

    /** Adds an ASCII character. */
    public BufferedOutput print(char ascii) {
        write(ascii);
        return this;
    }

    /** Adds a number in decimal. */
    public BufferedOutput print(long number) {
        return print(number, 0);
    }

    /** Adds a number in decimal, after the blanks that make it at least {@code width} wide. */
    public BufferedOutput print(long number, int width) {
        if (number < 0) {
            String text = Long.toString(number);
            return repeat(' ', width - text.length()).print(text);
        }
        int length = DecimalDigits.length(number);
        repeat(' ', width - length);
        if (buffer.length - used < LONGEST_NUMBER) {
            drain();
        }
        DecimalDigits.store(number, buffer, used, length);
        used += length;
        return this;
    }

    /** Adds text and a line feed. */
    public BufferedOutput println(String text) {
        return print(text).println();
    }

    /** Adds a line feed. */
    public BufferedOutput println() {
        return print('\n');
    }

    /** Adds an ASCII character several times, or not at all if the count is negative. */
    public BufferedOutput repeat(char ascii, int count) {
        for (int i = 0; i < count; i++) {
            write(ascii);
        }
        return this;
    }

    /** Returns a writer onto this output, for libraries that want one. Flush it before writing here again. */
    public PrintWriter writer() {
        return new PrintWriter(this, false, StandardCharsets.UTF_8);
    }

    @Override
    public void write(int oneByte) {
        if (used == buffer.length) {
            drain();
        }
        buffer[used++] = (byte) oneByte;
    }

    @Override
    public void write(byte[] bytes) {
        write(bytes, 0, bytes.length);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        int done = 0;
        while (done < length) {
            if (used == buffer.length) {
                drain();
            }
            int part = Math.min(length - done, buffer.length - used);
            System.arraycopy(bytes, offset + done, buffer, used, part);
            used += part;
            done += part;
        }
    }

    @Override
    public void flush() {
        drain();
        try {
            target.flush();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    @Override
    public void close() {
        try (target) {
            drain();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private void drain() {
        int length = used;
        used = 0;
        try {
            target.write(buffer, 0, length);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    // Java tells EPIPE only by its text, which the scripts in bin/ keep in English.
    private RuntimeException failure(IOException e) {
        return "Broken pipe".equals(e.getMessage())
                ? new BrokenPipe(e)
                : new UncheckedIOException("Cannot write to " + name, e);
    }
}
