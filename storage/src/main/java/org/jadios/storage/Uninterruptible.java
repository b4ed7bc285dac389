package org.jadios.storage;

import java.util.function.BooleanSupplier;

/** Waits that an interrupt must not end early, because another thread still uses the caller's memory or files. */
public final class Uninterruptible {
    /** One blocking call, such as {@link Object#wait()} or {@link Thread#join()}. */
    @FunctionalInterface
    public interface Wait {
        /** Blocks until the condition may have changed. */
        void block() throws InterruptedException;
    }

    private Uninterruptible() {}

    /** Blocks for as long as the condition holds. An interrupt in the meantime is set on the thread again afterwards. */
    public static void waitWhile(BooleanSupplier condition, Wait wait) {
        boolean interrupted = false;
        while (condition.getAsBoolean()) {
            try {
                wait.block();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
