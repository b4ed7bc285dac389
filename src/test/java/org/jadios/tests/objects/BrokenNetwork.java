package org.jadios.tests.objects;

import org.jadios.AdiosException;

/** Lets a program's changes to an object store through, up to one that fails. */
final class BrokenNetwork implements MemoryStore.Network {
    enum Fault {
        /** The request has no effect, and later ones work. */
        REFUSED,
        /** The request takes effect but fails, and later ones work. */
        REPLY_LOST,
        /** No request gets through any more, as if the program had been killed. */
        CRASH
    }

    private final Fault fault;
    private int left;
    private Runnable failed;
    private String failedKey;

    BrokenNetwork(Fault fault, int changesBefore) {
        this.fault = fault;
        left = changesBefore;
    }

    @Override
    public synchronized void change(String key, Runnable request) {
        read(key);
        if (left-- != 0) {
            request.run();
            return;
        }
        failed = request;
        failedKey = key;
        if (fault == Fault.REPLY_LOST) {
            request.run();
        }
        throw new AdiosException("Cannot write " + key + ": the network is down");
    }

    @Override
    public synchronized void read(String key) {
        if (failed != null && fault == Fault.CRASH) {
            throw new AdiosException("Cannot reach " + key + ": the network is down");
        }
    }

    synchronized boolean hasFailed() {
        return failed != null;
    }

    synchronized String failedKey() {
        return failedKey;
    }

    /** Lets the request that failed arrive after all. */
    synchronized void deliver() {
        failed.run();
    }
}
