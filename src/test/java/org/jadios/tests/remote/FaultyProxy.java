package org.jadios.tests.remote;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;

/** Stands on loopback before a server on loopback, records the requests, and does to each what a test decides. */
public final class FaultyProxy implements AutoCloseable {
    /** What happens to one request. */
    public enum Fault {
        NONE,
        /** The connection closes, and the server never sees the request. */
        DROP,
        /** The proxy answers 503 itself. */
        BUSY,
        /** The server gets half of the request's body. */
        CUT_REQUEST,
        /** The client gets half of the reply's body. */
        CUT_REPLY,
        /** The request waits 50 ms, so that later ones overtake it. */
        DELAY,
        /** The server gets the request twice, and the client the second reply. */
        REPEAT,
        /** The server carries the request out, and the connection closes. */
        LOSE_REPLY
    }

    /**
     * A request that has come.
     *
     * @param target the path and query
     * @param head the request line and the headers
     * @param round 1 more than the latest round of the requests that had been answered when it came
     */
    public record Request(String method, String target, String head, int bodyBytes, int round) {}

    private final ServerSocket listener;
    private final int serverPort;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Set<Socket> clients = ConcurrentHashMap.newKeySet();
    private final Queue<Request> requests = new ConcurrentLinkedQueue<>();
    private final AtomicInteger answeredRound = new AtomicInteger();
    private volatile Function<Request, Fault> faults = request -> Fault.NONE;

    public FaultyProxy(int serverPort) throws IOException {
        this.serverPort = serverPort;
        listener = new ServerSocket(0, 512, InetAddress.getLoopbackAddress());
        threads.execute(() -> {
            try {
                while (true) {
                    Socket client = listener.accept();
                    clients.add(client);
                    threads.execute(() -> serve(client));
                }
            } catch (IOException closed) {
                threads.shutdown();
            }
        });
    }

    public String url() {
        return "http://127.0.0.1:" + listener.getLocalPort();
    }

    /** Decides on each request from now on. The function runs on many threads, and may block or act itself. */
    public void inject(Function<Request, Fault> decision) {
        faults = decision;
    }

    /** Gives the given share of the requests any of the faults. */
    public void injectAtRandom(long seed, double share) {
        Random random = new Random(seed);
        inject(request -> random.nextDouble() < share
                ? Fault.values()[1 + random.nextInt(Fault.values().length - 1)]
                : Fault.NONE);
    }

    /** Returns the requests since the last call, and counts rounds from 1 again. */
    public List<Request> takeRequests() {
        List<Request> taken = new ArrayList<>();
        for (Request request = requests.poll(); request != null; request = requests.poll()) {
            taken.add(request);
        }
        answeredRound.set(0);
        return taken;
    }

    private void serve(Socket client) {
        try (client) {
            client.setTcpNoDelay(true);
            InputStream in = new BufferedInputStream(client.getInputStream());
            boolean open = true;
            while (open) {
                String head = HttpMessage.readHead(in);
                if (HttpMessage.header(head, "Expect").isPresent()) {
                    new HttpMessage("HTTP/1.1 100 Continue\r\n\r\n", new byte[0]).writeTo(client.getOutputStream(), 0);
                }
                open = pass(HttpMessage.withBody(head, in), client.getOutputStream());
            }
        } catch (IOException ended) {
            // The client or the server has closed its connection, and so the proxy closes the other.
        } finally {
            clients.remove(client);
        }
    }

    /** Returns whether the connection stays open. */
    private boolean pass(HttpMessage message, OutputStream client) throws IOException {
        String[] words = message.head().split(" ", 3);
        Request request =
                new Request(words[0], words[1], message.head(), message.body().length, answeredRound.get() + 1);
        requests.add(request);
        Fault fault = faults.apply(request);
        switch (fault) {
            case DROP -> {
                return false;
            }
            case CUT_REQUEST -> {
                if (request.bodyBytes > 0) {
                    try (Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort)) {
                        message.writeTo(server.getOutputStream(), request.bodyBytes / 2);
                    }
                }
                return false;
            }
            case DELAY -> LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
            case REPEAT -> ask(message, request);
            default -> {}
        }
        HttpMessage reply = fault == Fault.BUSY
                ? new HttpMessage("HTTP/1.1 503 Slow Down\r\nContent-Length: 0\r\n\r\n", new byte[0])
                : ask(message, request);
        answeredRound.accumulateAndGet(request.round, Math::max);
        if (fault != Fault.LOSE_REPLY) {
            reply.writeTo(client, fault == Fault.CUT_REPLY ? reply.body().length / 2 : reply.body().length);
        }
        return fault != Fault.LOSE_REPLY && fault != Fault.CUT_REPLY;
    }

    private HttpMessage ask(HttpMessage message, Request request) throws IOException {
        try (Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort)) {
            server.setTcpNoDelay(true);
            message.writeTo(server.getOutputStream(), request.bodyBytes);
            InputStream in = new BufferedInputStream(server.getInputStream());
            String head = HttpMessage.readHead(in);
            while (head.startsWith("100", "HTTP/1.1 ".length())) {
                head = HttpMessage.readHead(in);
            }
            return request.method.equals("HEAD") ? new HttpMessage(head, new byte[0]) : HttpMessage.withBody(head, in);
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (Socket client : clients) {
            client.close();
        }
    }
}
