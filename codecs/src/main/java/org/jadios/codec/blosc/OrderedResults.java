package org.jadios.codec.blosc;

import java.nio.ByteBuffer;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;
import org.jadios.codec.compressor.Workspace;
import org.jadios.storage.Uninterruptible;
import org.jspecify.annotations.Nullable;

/**
 * Puts the chunks that several threads compress back in order. Tasks are numbered and start in order; their results go
 * to a consumer in that order, one at a time. A thread that finishes early leaves its result here and starts its next
 * task, unless too many results are waiting.
 */
final class OrderedResults implements AutoCloseable {
    private record Result(Workspace owner, ByteBuffer bytes) {}

    private final @Nullable Result[] waiting;
    private final ObjIntConsumer<ByteBuffer> out;
    private int next;
    private boolean draining;
    private boolean failed;

    /** Allows {@code capacity} tasks to be running or waiting for their turn. */
    OrderedResults(int capacity, ObjIntConsumer<ByteBuffer> out) {
        this.waiting = new Result[capacity];
        this.out = out;
    }

    /** Runs a task, unless another has failed. Its result may lie in the workspace that it is given. */
    void run(int number, Function<Workspace, ByteBuffer> task) {
        if (!awaitRoom(number)) {
            return;
        }
        Workspace work = Workspace.take();
        boolean handedOver = false;
        try {
            Result result = new Result(work, task.apply(work));
            handedOver = true;
            for (Result due = deposit(number, result); due != null; due = advance(due)) {
                out.accept(due.bytes, next);
            }
        } catch (RuntimeException | Error e) {
            fail();
            throw e;
        } finally {
            if (!handedOver) {
                work.close();
            }
        }
    }

    /** Ignores interrupts while it waits: the earlier tasks always end, and writing a result notices the interrupt. */
    private synchronized boolean awaitRoom(int number) {
        Uninterruptible.waitWhile(() -> !failed && number - next >= waiting.length, this::wait);
        return !failed;
    }

    private synchronized @Nullable Result deposit(int number, Result result) {
        waiting[number % waiting.length] = result;
        return draining ? null : claim();
    }

    private synchronized @Nullable Result advance(Result done) {
        waiting[next++ % waiting.length] = null;
        done.owner.close();
        notifyAll();
        return claim();
    }

    private @Nullable Result claim() {
        Result due = failed ? null : waiting[next % waiting.length];
        draining = due != null;
        return due;
    }

    private synchronized void fail() {
        failed = true;
        notifyAll();
    }

    /** Releases the results that were still waiting when a task failed. No task may be running. */
    @Override
    public synchronized void close() {
        for (Result result : waiting) {
            if (result != null) {
                result.owner.close();
            }
        }
    }
}
