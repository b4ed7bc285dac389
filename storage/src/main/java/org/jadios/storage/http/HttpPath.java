package org.jadios.storage.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jadios.storage.BufferPool;
import org.jadios.storage.FileStatus;
import org.jadios.storage.RangeConsumer;
import org.jadios.storage.Storage;
import org.jadios.storage.StoragePath;
import org.jadios.storage.TemporaryFile;
import org.jadios.storage.remote.RangeReply;
import org.jadios.storage.remote.RemotePath;
import org.jadios.storage.remote.Retries;
import org.jspecify.annotations.Nullable;

/**
 * A file on a web server. The user, password and query of its URL go with every request for it and for the paths that come from
 * it, and into no message.
 */
final class HttpPath implements RemotePath {
    private final Storage storage;
    private final Site site;

    /** The parts of the path, escaped as in the URL. */
    private final List<String> parts;

    /** The whole file, if the server ignores ranges and more than its start was needed. */
    private @Nullable Download download;

    /** The origin is the scheme, host and port. */
    private record Site(
            String origin,
            @Nullable String userInfo,
            @Nullable String query) {}

    private record Download(FileStatus status, TemporaryFile file) {}

    private HttpPath(Storage storage, Site site, List<String> parts) {
        this.storage = storage;
        this.site = site;
        this.parts = parts;
    }

    static HttpPath of(Storage storage, URI location) {
        URI ascii = URI.create(location.toASCIIString());
        return new HttpPath(
                storage,
                new Site(HttpRequests.originOf(ascii), location.getUserInfo(), ascii.getRawQuery()),
                Arrays.stream(ascii.getRawPath().split("/", -1))
                        .filter(part -> !part.isEmpty())
                        .toList());
    }

    @Override
    public Storage storage() {
        return storage;
    }

    @Override
    public String name() {
        return parts.isEmpty()
                ? ""
                : URLDecoder.decode(parts.get(parts.size() - 1).replace("+", "%2B"), UTF_8);
    }

    @Override
    public @Nullable HttpPath parent() {
        return parts.isEmpty() ? null : new HttpPath(storage, site, parts.subList(0, parts.size() - 1));
    }

    @Override
    public HttpPath resolve(String name) {
        List<String> longer = new ArrayList<>(parts);
        for (String part : name.split("/", -1)) {
            if (part.equals("..") && !longer.isEmpty()) {
                longer.remove(longer.size() - 1);
            } else if (!Set.of("", ".", "..").contains(part)) {
                longer.add(URLEncoder.encode(part, UTF_8).replace("+", "%20"));
            }
        }
        return new HttpPath(storage, site, List.copyOf(longer));
    }

    @Override
    public URI toUri() {
        return URI.create(toString());
    }

    private HttpRequests.Reply get(long position, int length) throws IOException {
        URI url = URI.create(this + (site.query == null ? "" : "?" + site.query));
        return HttpRequests.get(this, url, site.userInfo, RangeReply.header(position, length));
    }

    /** Asks by GET, since a signed URL allows no HEAD. */
    @Override
    public @Nullable FileStatus fileStatus() {
        FileStatus status = Retries.run("examine", this, () -> {
            try (HttpRequests.Reply reply = get(0, 1)) {
                return switch (reply.kind()) {
                    case MISSING, FOLDER -> null;
                    case BEYOND_THE_END -> RangeReply.statusOf(reply::header, 0);
                    case CONTENT -> RangeReply.of(reply::header, 0, 1).status();
                };
            }
        });
        synchronized (this) {
            if (download != null && !download.status.equals(status)) {
                release();
            }
        }
        return status;
    }

    /** Only a server that redirects a folder's name to the same with a slash tells that it is one. */
    @Override
    public boolean probeFolder() {
        return parts.isEmpty()
                || Retries.run("examine", this, () -> {
                    try (HttpRequests.Reply reply = get(0, 1)) {
                        return reply.kind() == HttpRequests.Kind.FOLDER;
                    }
                });
    }

    @Override
    public @Nullable Range readRange(long position, int length, IntFunction<ByteBuffer> buffers) {
        return Retries.run("read", this, () -> {
            Range downloaded = readDownload(position, length, buffers);
            if (downloaded != null) {
                return downloaded;
            }
            try (HttpRequests.Reply reply = get(position, length)) {
                return switch (reply.kind()) {
                    case MISSING, FOLDER -> null;
                    case BEYOND_THE_END -> RangeReply.beyondTheEnd(fileStatus(), position, buffers);
                    case CONTENT -> read(reply, position, length, buffers);
                };
            }
        });
    }

    @Override
    public boolean streamRange(long position, int length, Consumer<FileStatus> check, RangeConsumer consumer) {
        synchronized (this) {
            if (download != null) {
                return false;
            }
        }
        return Retries.run("read", this, () -> {
            try (HttpRequests.Reply reply = get(position, length)) {
                return reply.kind() == HttpRequests.Kind.CONTENT
                        && RangeReply.of(reply::header, position, length)
                                .pass(position, length, reply.body(), check, consumer);
            }
        });
    }

    private Range read(HttpRequests.Reply reply, long position, int length, IntFunction<ByteBuffer> buffers)
            throws IOException {
        RangeReply head = RangeReply.of(reply::header, position, length);
        if (head.start() == position) {
            ByteBuffer buffer = buffers.apply((int) Math.min(length, head.length()));
            return new Range(head.status(), RangeReply.fill(buffer, reply.body()));
        }
        synchronized (this) {
            if (download == null) {
                download = new Download(head.status(), save(reply.body(), head.length()));
            }
            return Objects.requireNonNull(readDownload(position, length, buffers));
        }
    }

    private static TemporaryFile save(InputStream body, long size) throws IOException {
        TemporaryFile file =
                StoragePath.of(Path.of(System.getProperty("java.io.tmpdir"))).openTemporary();
        try {
            ByteBuffer piece = ByteBuffer.allocate(BufferPool.PIECE);
            for (long at = 0; at < size; at += piece.capacity()) {
                file.write(at, RangeReply.fill(piece.clear().limit((int) Math.min(piece.capacity(), size - at)), body));
            }
            return file;
        } catch (IOException | RuntimeException e) {
            file.close();
            throw e;
        }
    }

    private synchronized @Nullable Range readDownload(long position, int length, IntFunction<ByteBuffer> buffers) {
        if (download == null || !download.file.isOpen()) {
            download = null;
            return null;
        }
        ByteBuffer buffer = buffers.apply((int) Math.max(0, Math.min(length, download.status.size() - position)));
        download.file.read(position, buffer.duplicate());
        return new Range(download.status, buffer);
    }

    @Override
    public synchronized void release() {
        if (download != null) {
            download.file.close();
            download = null;
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof HttpPath that && site.equals(that.site) && parts.equals(that.parts);
    }

    @Override
    public int hashCode() {
        return parts.hashCode();
    }

    @Override
    public String toString() {
        return site.origin + "/" + String.join("/", parts);
    }
}
