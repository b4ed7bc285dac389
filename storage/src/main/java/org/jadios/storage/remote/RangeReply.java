package org.jadios.storage.remote;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jadios.storage.FileStatus;
import org.jadios.storage.RangeConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The head of a successful reply to a GET for a range, after checking that it is the range that was asked for (RFC 9110,
 * sections 14.4 and 15.3.7).
 *
 * @param start where the body begins in the file. That is 0 if the server has ignored the range, and sends the whole file.
 * @param length the number of bytes in the body
 */
public record RangeReply(FileStatus status, long start, long length) {
    private static final Pattern CONTENT_RANGE = Pattern.compile("bytes (\\d{1,18})-(\\d{1,18})/(\\d{1,18})");
    private static final int COPIED_AT_ONCE = 64 * 1024;

    /** Returns the value of the header {@code Range}. */
    public static String header(long position, int length) {
        return "bytes=" + position + "-" + (position + length - 1);
    }

    /**
     * Checks the head of a reply with status 200 or 206.
     *
     * @param headers gives the first value of a header
     */
    public static RangeReply of(Function<String, Optional<String>> headers, long position, int length)
            throws IOException {
        long stated = lengthOf(headers);
        Optional<String> range = headers.apply("Content-Range");
        if (range.isEmpty()) {
            if (stated < 0) {
                throw new IOException("the reply has neither Content-Range nor Content-Length");
            }
            return new RangeReply(statusOf(headers, stated), 0, stated);
        }
        Matcher parts = CONTENT_RANGE.matcher(range.get());
        if (!parts.matches()) {
            throw new IOException("the reply's Content-Range does not give a range and the file's size");
        }
        long first = Long.parseLong(parts.group(1));
        long end = Long.parseLong(parts.group(2)) + 1;
        long size = Long.parseLong(parts.group(3));
        if (first != position
                || end <= first
                || end != Math.min(size, position + length)
                || (stated >= 0 && stated != end - first)) {
            throw new IOException("%s were asked for, but the reply has %s%s"
                    .formatted(header(position, length), range.get(), stated < 0 ? "" : " in " + stated + " bytes"));
        }
        return new RangeReply(statusOf(headers, size), first, end - first);
    }

    /** Returns the header {@code Content-Length}, or -1. */
    public static long lengthOf(Function<String, Optional<String>> headers) {
        return headers.apply("Content-Length")
                .filter(text -> text.matches("\\d{1,18}"))
                .map(Long::parseLong)
                .orElse(-1L);
    }

    /** Returns the status of a file of the given size, by the headers of any successful reply about it. */
    public static FileStatus statusOf(Function<String, Optional<String>> headers, long size) {
        String version = headers.apply("ETag")
                .orElseGet(() ->
                        size + " bytes of " + headers.apply("Last-Modified").orElse("any time"));
        String identity =
                headers.apply("x-amz-meta-" + RemotePath.IDENTITY_METADATA).orElse(version);
        return new FileStatus(FileStatus.Type.FILE, size, identity, version);
    }

    /** Returns the answer for a range that a server has said lies beyond the end, given the file's status as asked for since. */
    public static RemotePath.@Nullable Range beyondTheEnd(
            @Nullable FileStatus status, long position, IntFunction<ByteBuffer> buffers) throws IOException {
        if (status != null && status.size() > position) {
            throw new IOException(
                    "the server refuses offset %s of a file of %s bytes".formatted(position, status.size()));
        }
        return status == null ? null : new RemotePath.Range(status, buffers.apply(0));
    }

    /** Passes the body to a consumer and returns true, if it is all of the range that was asked for. */
    public boolean pass(long position, int wanted, InputStream body, Consumer<FileStatus> check, RangeConsumer consumer)
            throws IOException {
        if (start != position || length != wanted) {
            return false;
        }
        check.accept(status);
        consumer.accept(body);
        return true;
    }

    /** Fills a buffer from a body, and leaves the buffer's position where it was. Fails if the body ends early. */
    public static ByteBuffer fill(ByteBuffer buffer, InputStream body) throws IOException {
        int wanted = buffer.remaining();
        int found = 0;
        if (buffer.hasArray()) {
            found = body.readNBytes(buffer.array(), buffer.arrayOffset() + buffer.position(), wanted);
        } else {
            byte[] piece = new byte[Math.min(wanted, COPIED_AT_ONCE)];
            for (int count = 1; count > 0 && found < wanted; found += count) {
                count = body.readNBytes(piece, 0, Math.min(piece.length, wanted - found));
                buffer.put(buffer.position() + found, piece, 0, count);
            }
        }
        if (found < wanted) {
            throw new EOFException("the reply ends after %s of %s bytes".formatted(found, wanted));
        }
        return buffer;
    }
}
