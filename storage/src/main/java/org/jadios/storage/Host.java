package org.jadios.storage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.UUID;

/**
 * The machine on which this process runs, as one of several that share a file system: its name, and how long it allows
 * for the other hosts' changes to show.
 */
public final class Host {
    private final String name;
    private final int speed;

    /** Implemented by a test's {@link Storage} that plays one host of a cluster. */
    interface Simulation {
        Host host();
    }

    /** Holds the real host, so that its name is read when it is first needed. */
    private static final class Real {
        static final Host HOST = new Host(readName(), 1);

        /** Returns the name without asking a name server, or nothing outside Linux. */
        private static String readName() {
            return readKernel("hostname");
        }
    }

    private static String readKernel(String entry) {
        try {
            return Files.readString(Path.of("/proc/sys/kernel", entry)).strip();
        } catch (IOException notLinux) {
            return "";
        }
    }

    /** Returns the id of this process. On Linux that spares a writer the start-up of {@link ProcessHandle}. */
    static long processId() {
        try {
            return Long.parseLong(Files.readSymbolicLink(Path.of("/proc/self")).toString());
        } catch (IOException notLinux) {
            return ProcessHandle.current().pid();
        }
    }

    /** Describes a host on which all waits are divided by {@code speed}. */
    Host(String name, int speed) {
        this.name = name;
        this.speed = speed;
    }

    /** Returns the host from which a path is reached. */
    public static Host of(StoragePath path) {
        return path.storage() instanceof Simulation simulation ? simulation.host() : Real.HOST;
    }

    /** Returns a number that differs on other hosts and after each restart of this one, or 0 if that cannot be told. */
    public long bootId() {
        String id = readKernel("random/boot_id");
        return id.isEmpty() || !name.equals(Real.HOST.name)
                ? 0
                : UUID.fromString(id).getLeastSignificantBits() ^ name.hashCode();
    }

    /** Returns a text that only processes share which see each other's ids, or nothing if that cannot be told. */
    String processTable() {
        try {
            long boot = bootId();
            return boot == 0 ? "" : boot + " " + Files.readSymbolicLink(Path.of("/proc/self/ns/pid"));
        } catch (IOException notLinux) {
            return "";
        }
    }

    /** Returns the name, or nothing outside Linux. */
    public String name() {
        return name;
    }

    /** Returns how long a wait lasts on this host. */
    Duration scaled(Duration wait) {
        return Duration.ofNanos(wait.toNanos() / speed);
    }

    /** Returns how long a file may still look as it did, although it was opened again. GlusterFS takes up to 2 s. */
    public Duration cacheDelay() {
        return scaled(Duration.ofSeconds(3));
    }

    /** Returns how long a name that another host has created may take to show. */
    public Duration nameDelay() {
        return scaled(Duration.ofSeconds(10));
    }

    /** Returns how long another host may keep bytes that it has written and not synced. Linux takes up to 35 s. */
    public Duration writeDelay() {
        return scaled(Duration.ofSeconds(60));
    }
}
