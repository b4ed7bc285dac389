package org.jadios.storage.http;

import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jadios.storage.Interrupts;
import org.jadios.storage.remote.Retries;

/** A reply's body as a stream that fails when the server falls silent. The JDK's own would wait for ever. */
final class TimedBody extends InputStream implements HttpResponse.BodySubscriber<InputStream> {
    /** The buffers that may be on their way while one is read. */
    private static final int WINDOW = 8;

    private static final int SHORT = 16 * 1024;

    private final BlockingQueue<Delivery> deliveries = new LinkedBlockingQueue<>();
    private final CompletableFuture<Flow.Subscription> subscription = new CompletableFuture<>();
    private Iterator<ByteBuffer> pending = Collections.emptyIterator();
    private ByteBuffer current = ByteBuffer.allocate(0);
    private final long length;
    private long consumed;
    private boolean ended;

    private record Delivery(List<ByteBuffer> buffers, boolean isLast, boolean failed) {}

    /** Takes the length that the reply states, or -1. */
    TimedBody(long length) {
        this.length = length;
    }

    @Override
    public CompletionStage<InputStream> getBody() {
        return CompletableFuture.completedStage(this);
    }

    @Override
    public void onSubscribe(Flow.Subscription given) {
        subscription.complete(given);
        given.request(WINDOW);
    }

    @Override
    public void onNext(List<ByteBuffer> buffers) {
        deliveries.add(new Delivery(buffers, false, false));
    }

    @Override
    public void onError(Throwable failure) {
        deliveries.add(new Delivery(List.of(), true, true));
    }

    @Override
    public void onComplete() {
        deliveries.add(new Delivery(List.of(), true, false));
    }

    @Override
    public int read() throws IOException {
        return advance() ? Byte.toUnsignedInt(current.get()) : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (length > 0 && !advance()) {
            return -1;
        }
        int count = Math.min(length, current.remaining());
        current.get(into, offset, count);
        return count;
    }

    /** Waits for more bytes, and returns false at the end. */
    private boolean advance() throws IOException {
        while (!current.hasRemaining()) {
            if (pending.hasNext()) {
                current = pending.next();
                consumed += current.remaining();
            } else if (ended) {
                return false;
            } else {
                take();
            }
        }
        return true;
    }

    private void take() throws IOException {
        Delivery delivery;
        try {
            delivery = deliveries.poll(Retries.SILENCE_TIMEOUT.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            throw Interrupts.failure(e);
        }
        if (delivery == null) {
            throw new IOException("the server has sent nothing for " + Retries.SILENCE_TIMEOUT.toSeconds() + " s");
        }
        ended = delivery.isLast;
        if (delivery.failed) {
            throw new IOException("the connection broke within a reply");
        }
        pending = delivery.buffers.iterator();
        if (!ended) {
            subscription.join().request(1);
        }
    }

    /** Drops the connection, unless the body is short enough to come to its end by itself, which saves the connection. */
    @Override
    public void close() {
        if (!ended) {
            var unused = subscription.thenAccept(given -> {
                if (length >= 0 && length - consumed <= SHORT) {
                    given.request(Long.MAX_VALUE);
                } else {
                    given.cancel();
                }
            });
        }
    }
}
