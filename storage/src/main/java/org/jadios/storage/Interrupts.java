package org.jadios.storage;

import org.jadios.AdiosException;

/** Turns the interrupt of a waiting thread into the failure of the library call that it waited in. */
public final class Interrupts {
    private Interrupts() {}

    /** Sets the thread's interrupt status again, and returns the exception to throw. */
    public static AdiosException failure(InterruptedException cause) {
        Thread.currentThread().interrupt();
        return new AdiosException("the thread was interrupted", cause);
    }
}
