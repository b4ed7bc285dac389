package org.jadios.tests.remote;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jadios.Adios;

/** Serves a folder on loopback, as well or as badly as a test asks. */
public final class WebServer implements AutoCloseable {
    private static final Pattern RANGE = Pattern.compile("bytes=(\\d+)-(\\d+)");

    /** Answers a request in place of the server, or returns false. */
    @FunctionalInterface
    interface Interceptor {
        boolean answer(HttpExchange exchange) throws IOException;
    }

    private final Path folder;
    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();

    /** For each request: its URL without the origin, a blank, and its Authorization header or "null". */
    final List<String> requests = new CopyOnWriteArrayList<>();

    volatile Interceptor interceptor = exchange -> false;
    volatile boolean ignoresRanges;
    volatile int statusOfMissing = 404;

    /** The body begins this many bytes later than was asked for, and the headers say so. */
    volatile int shift;

    static {
        // The JDK's server would otherwise hold each small body back for 40 ms.
        System.setProperty("sun.net.httpserver.nodelay", "true");
    }

    public WebServer(Path folder) throws IOException {
        this(folder, HttpServer.create());
    }

    WebServer(Path folder, HttpServer unbound) throws IOException {
        this.folder = folder;
        server = unbound;
        server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 128);
        server.setExecutor(threads);
        server.createContext("/", exchange -> {
            try (exchange) {
                requests.add(exchange.getRequestURI() + " "
                        + exchange.getRequestHeaders().getFirst("Authorization"));
                if (!interceptor.answer(exchange)) {
                    serve(exchange);
                }
            }
        });
        server.start();
    }

    int port() {
        return server.getAddress().getPort();
    }

    public String url(String name) {
        return "http://127.0.0.1:" + port() + "/" + name;
    }

    Path path(String name) {
        return Adios.path(url("")).resolve(name);
    }

    static boolean reply(HttpExchange exchange, int status) throws IOException {
        exchange.sendResponseHeaders(status, -1);
        return true;
    }

    static boolean redirect(HttpExchange exchange, String url) throws IOException {
        exchange.getResponseHeaders().set("Location", url);
        return reply(exchange, 302);
    }

    private void serve(HttpExchange exchange) throws IOException {
        Path file = folder.resolve(exchange.getRequestURI().getPath().substring(1));
        if (!Files.isRegularFile(file)) {
            reply(exchange, statusOfMissing);
            return;
        }
        byte[] bytes = Files.readAllBytes(file);
        exchange.getResponseHeaders().set("ETag", "\"" + Arrays.hashCode(bytes) + "\"");
        Matcher range = RANGE.matcher(exchange.getRequestHeaders().getFirst("Range"));
        boolean partial = range.matches() && !ignoresRanges;
        long first = partial ? Long.parseLong(range.group(1)) + shift : 0;
        long end = partial ? Math.min(bytes.length, Long.parseLong(range.group(2)) + 1) : bytes.length;
        if (partial && first >= bytes.length) {
            reply(exchange, 416);
            return;
        }
        if (partial) {
            exchange.getResponseHeaders()
                    .set("Content-Range", "bytes %s-%s/%s".formatted(first, end - 1, bytes.length));
        }
        exchange.sendResponseHeaders(partial ? 206 : 200, end == 0 ? -1 : end - first);
        exchange.getResponseBody().write(bytes, (int) first, (int) (end - first));
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
