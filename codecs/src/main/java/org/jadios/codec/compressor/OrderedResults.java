package org.jadios.codec.compressor;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Puts the chunks that several threads compress back in order. Tasks are numbered and start in order; their results go
 * to a consumer in that order, one at a time. A thread that finishes early leaves its result here and starts its next
 * task, unless too many results are waiting.
 */
public final class OrderedResults implements AutoCloseable {
    /** The work that the threads share, and the consumer of its results. */
    public interface Tasks {
        /** Runs one task. Its result may lie in the workspace. */
        ByteBuffer compress(int number, Workspace work);

        /** Takes the result of the next task in order. */
        void emit(int number, ByteBuffer result);
    }

    private record Result(Workspace owner, ByteBuffer bytes) {}

    private final @Nullable Result[] waiting;
    private final Tasks tasks;
    private int next;
    private boolean draining;
    private boolean failed;

    /** Allows {@code capacity} tasks to be running or waiting for their turn. */
    public OrderedResults(int capacity, Tasks tasks) {
        this.waiting = new Result[capacity];
        this.tasks = tasks;
    }

    /** Runs a task, unless another has failed. */
    public void run(int number) {
        if (!awaitRoom(number)) {
            return;
        }
        Workspace work = Workspace.take();
        boolean handedOver = false;
        try {
            Result result = new Result(work, tasks.compress(number, work));
            handedOver = true;
            for (Result due = deposit(number, result); due != null; due = advance(due)) {
                tasks.emit(next, due.bytes);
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
        boolean interrupted = false;
        while (!failed && number - next >= waiting.length) {
            try {
                wait();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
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
