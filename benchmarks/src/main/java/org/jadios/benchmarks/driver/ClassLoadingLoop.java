package org.jadios.benchmarks.driver;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Times what a new JVM needs just to load and verify the classes of a first call, on as many threads as a rank has cores. It
 * runs none of them.
 */
public final class ClassLoadingLoop extends Thread {
    /** The class whose line divides the log into what was loaded before the clock started, and after. */
    public static final String CLOCK = IoDriver.Clock.class.getName();

    private final String[] names;
    private final AtomicInteger next;

    private ClassLoadingLoop(String[] names, AtomicInteger next) {
        this.names = names;
        this.next = next;
    }

    /** Takes a file for the nanoseconds, the number of threads, and the names of the classes before the clock and after, with commas. */
    public static void main(String[] args) throws IOException, InterruptedException {
        new ClassLoadingLoop(args[2].split(","), new AtomicInteger()).load();
        ClassLoadingLoop[] threads = new ClassLoadingLoop[Integer.parseInt(args[1])];
        AtomicInteger next = new AtomicInteger();
        for (int i = 0; i < threads.length; i++) {
            threads[i] = new ClassLoadingLoop(args[3].split(","), next);
        }
        long start = System.nanoTime();
        for (Thread thread : threads) {
            thread.start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        long nanos = System.nanoTime() - start;
        Files.writeString(Path.of(args[0]), Long.toString(nanos));
    }

    @Override
    public void run() {
        load();
    }

    /** The JVM verifies and links a class before it lists its public fields. */
    @SuppressWarnings("ReturnValueIgnored")
    private void load() {
        for (int i = next.getAndIncrement(); i < names.length; i = next.getAndIncrement()) {
            try {
                Class.forName(names[i], false, getClass().getClassLoader()).getFields();
            } catch (ClassNotFoundException e) {
                // The JVM generated it, as it does for lambdas and reflection.
            }
        }
    }
}
