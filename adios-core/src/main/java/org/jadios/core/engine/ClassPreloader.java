package org.jadios.core.engine;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Loads classes on another core, shortly before a process first needs them. Loading and verifying classes is most of the time
 * of a first open, get or put, and a program cannot be expected to have class data sharing set up.
 *
 * <p>It leaves the library's static initializers to the thread that uses a class, so that the two cannot deadlock.
 */
public abstract class ClassPreloader implements Runnable {
    private static final Set<List<Object>> STARTED = new HashSet<>();

    /** Prepares to load. */
    protected ClassPreloader() {}

    /** Starts the thread, unless a preloader of this class has done so for the same purpose, or there is only one core. */
    protected final void start(Object purpose) {
        synchronized (STARTED) {
            if (!STARTED.add(List.of(getClass(), purpose))
                    || Runtime.getRuntime().availableProcessors() == 1) {
                return;
            }
        }
        Thread thread = new Thread(this, "jadios-preload");
        thread.setDaemon(true);
        thread.start();
    }

    /** Calls {@link #load}, with the classes in the order in which they are needed. */
    protected abstract void loadAll();

    @Override
    public final void run() {
        try {
            loadAll();
        } catch (LinkageError | OutOfMemoryError e) {
            // The thread that needs what is missing will meet the same failure, and report it.
        }
    }

    /** Loads classes. The JVM verifies and links one before it lists its public fields. */
    @SuppressWarnings("ReturnValueIgnored")
    protected static void load(List<Class<?>> classes) {
        for (Class<?> type : classes) {
            type.getFields();
        }
    }
}
