package org.jadios.storage;

import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs numbered tasks in parallel, on as many threads as one reader or writer may use. The threads come from one pool for
 * the whole process, which has at most one per core and lets idle ones end.
 */
public final class Workers {
    /** The calling thread alone. */
    public static final Workers NONE = new Workers(1, false);

    private static final int CORES = Runtime.getRuntime().availableProcessors();

    private static final int MOST_REQUESTS = 64;

    private final int threads;

    /** Whether the threads mostly wait for a server, so that there may be more of them than cores. */
    private final boolean waiting;

    private Workers(int threads, boolean waiting) {
        this.threads = threads;
        this.waiting = waiting;
    }

    /** Returns the requested number of threads or, for 0, an equal share of the cores among the node's ranks. */
    public static Workers of(int requested, int ranksOnNode) {
        return new Workers(requested > 0 ? Math.min(requested, CORES + 1) : Math.max(1, CORES / ranksOnNode), false);
    }

    /** Returns workers that keep up to the given number of requests to a server under way, on threads of a second pool. */
    public static Workers forRequests(int requests) {
        return new Workers(Math.max(1, Math.min(requests, MOST_REQUESTS)), true);
    }

    /** Starts a request to a server, and does not wait for it. */
    static void startRequest(Runnable request) {
        Pools.WAITING.execute(request);
    }

    /** Returns how many threads run tasks, the caller's included. */
    public int threads() {
        return threads;
    }

    /**
     * Runs tasks 0 to {@code count - 1}, started in that order, on the calling thread and on workers. When it returns
     * or throws the first failure, no task is running. A task may call this method again.
     */
    public void forEach(long count, LongConsumer task) {
        if (threads == 1 || count <= 1) {
            for (long i = 0; i < count; i++) {
                task.accept(i);
            }
            return;
        }
        Job job = new Job(count, task);
        long helpers = Math.min(threads, count) - 1;
        for (long i = 0; i < helpers; i++) {
            (waiting ? Pools.WAITING : Pools.COMPUTING).execute(job);
        }
        job.run();
        job.finish();
    }

    /** Holds the pools, so that a program which never shares work does not load them. */
    private static final class Pools implements ThreadFactory {
        static final ThreadPoolExecutor COMPUTING = newPool(CORES);
        static final ThreadPoolExecutor WAITING = newPool(MOST_REQUESTS);

        private static ThreadPoolExecutor newPool(int threads) {
            ThreadPoolExecutor pool = new ThreadPoolExecutor(
                    threads, threads, 10, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), new Pools());
            pool.allowCoreThreadTimeOut(true);
            return pool;
        }

        @Override
        public Thread newThread(Runnable work) {
            Thread thread = new Thread(work, "jadios-worker");
            thread.setDaemon(true);
            return thread;
        }
    }

    private static final class Job implements Runnable {
        private final long count;
        private final LongConsumer task;
        private final AtomicLong next = new AtomicLong();
        private int running;
        private @Nullable Throwable failure;

        Job(long count, LongConsumer task) {
            this.count = count;
            this.task = task;
        }

        @Override
        public void run() {
            synchronized (this) {
                running++;
            }
            Throwable thrown = null;
            try {
                for (long i = next.getAndIncrement(); i < count; i = next.getAndIncrement()) {
                    task.accept(i);
                }
            } catch (RuntimeException | Error e) {
                next.set(count);
                thrown = e;
            }
            synchronized (this) {
                if (failure == null) {
                    failure = thrown;
                }
                running--;
                notifyAll();
            }
        }

        /** Waits through interrupts, because a running task still holds the caller's array. */
        synchronized void finish() {
            boolean interrupted = false;
            while (running > 0) {
                try {
                    wait();
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
            if (failure instanceof Error error) {
                throw error;
            }
            if (failure instanceof RuntimeException exception) {
                throw exception;
            }
        }
    }
}
