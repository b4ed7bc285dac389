package org.jadios.benchmarks.driver;

import java.util.concurrent.atomic.AtomicInteger;
import org.jadios.Adios;
import org.jadios.AdiosIO;

/**
 * Has a loop load and verify the classes of a first call of jadios before it moves its bytes, on as many threads as it has. It runs
 * none of them. The loop then pays what the JVM charges for that much code, also in the JIT's work on its class loader.
 */
public final class ClassLoading extends Thread {
    /** The class whose line divides the JVM's log into what was loaded before the clock started, and after. */
    public static final String CLOCK = IoDriver.Clock.class.getName();

    /** The system property with the names of the classes, between commas. */
    public static final String PROPERTY = "bench.classes";

    private final String[] names;
    private final AtomicInteger next;

    private ClassLoading(String[] names, AtomicInteger next) {
        this.names = names;
        this.next = next;
    }

    /** Returns the threads, if the property is set. It first creates an IO, as the driver of jadios does before its clock starts. */
    static ClassLoading[] prepare(int threads) {
        String list = System.getProperty(PROPERTY);
        if (list == null) {
            return new ClassLoading[0];
        }
        AdiosIO unused = Adios.create().declareIO("bench");
        ClassLoading[] loaders = new ClassLoading[threads];
        AtomicInteger next = new AtomicInteger();
        for (int i = 0; i < threads; i++) {
            loaders[i] = new ClassLoading(list.split(","), next);
        }
        return loaders;
    }

    /** Runs those threads to their end. */
    static void runAll(ClassLoading[] loaders) throws InterruptedException {
        for (Thread loader : loaders) {
            loader.start();
        }
        for (Thread loader : loaders) {
            loader.join();
        }
    }

    /** The JVM verifies and links a class before it lists its public fields. */
    @Override
    @SuppressWarnings("ReturnValueIgnored")
    public void run() {
        for (int i = next.getAndIncrement(); i < names.length; i = next.getAndIncrement()) {
            try {
                Class.forName(names[i], false, getClass().getClassLoader()).getFields();
            } catch (ClassNotFoundException e) {
                throw new IllegalStateException(e);
            }
        }
    }
}
