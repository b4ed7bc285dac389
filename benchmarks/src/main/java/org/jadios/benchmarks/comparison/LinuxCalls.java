package org.jadios.benchmarks.comparison;

import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Gives the benchmarks a process's memory, CPU time and I/O counts on Linux, and control of the page cache. */
public final class LinuxCalls {
    private static final int POSIX_FADV_DONTNEED = 4;

    private LinuxCalls() {}

    /** Returns the memory that a process has in RAM now. */
    public static long residentBytes(long pid) throws IOException {
        return 1024 * counter(pid + "/status", "VmRSS");
    }

    /** Returns the most memory that a process has had in RAM. */
    public static long peakResidentBytes(long pid) throws IOException {
        return 1024 * counter(pid + "/status", "VmHWM");
    }

    /** Returns how many read and write system calls a process has made. */
    static long ioCalls(long pid) throws IOException {
        return counter(pid + "/io", "syscr") + counter(pid + "/io", "syscw");
    }

    /** Returns the CPU time of all threads of a process. */
    static double cpuSeconds(long pid) throws IOException {
        int[] clock = new int[1];
        long[] time = new long[2];
        require(
                call("clock_getcpuclockid", (int) pid, clock) == 0 && call("clock_gettime", clock[0], time) == 0,
                "read the CPU time of process " + pid);
        return (double) time[0] + (double) time[1] / 1e9;
    }

    /** Returns the hundredths of a second for which the host of a virtual machine has withheld its cores so far. */
    static long stolenTicks() throws IOException {
        return Long.parseLong(field("stat", "cpu ").split(" +", -1)[8]);
    }

    /** Returns when the file system that holds a folder has nothing left to write back. */
    static void syncFileSystem(Path folder) throws IOException {
        onFile(folder, "syncfs");
    }

    /** Drops a file that has been written back from the page cache. */
    static void evict(Path file) throws IOException {
        onFile(file, "posix_fadvise", 0L, 0L, POSIX_FADV_DONTNEED);
    }

    /** Returns the text after a key in a file under /proc, or nothing. */
    static String field(String file, String key) throws IOException {
        List<String> lines = Files.readAllLines(Path.of("/proc", file));
        return lines.stream()
                .filter(line -> line.startsWith(key))
                .map(line -> line.substring(line.indexOf(':') + 1).strip())
                .findFirst()
                .orElse("");
    }

    static long counter(String file, String key) throws IOException {
        return Long.parseLong(field(file, key).replace(" kB", ""));
    }

    private static void onFile(Path path, String function, Object... rest) throws IOException {
        int descriptor = call("open", path.toString(), 0);
        require(descriptor >= 0, "open " + path);
        Object[] arguments = new Object[rest.length + 1];
        arguments[0] = descriptor;
        System.arraycopy(rest, 0, arguments, 1, rest.length);
        int status = call(function, arguments);
        require(call("close", descriptor) == 0 && status == 0, "call " + function + " on " + path);
    }

    private static int call(String function, Object... arguments) {
        return NativeLibrary.getInstance(Platform.C_LIBRARY_NAME)
                .getFunction(function)
                .invokeInt(arguments);
    }

    private static void require(boolean done, String action) throws IOException {
        if (!done) {
            throw new IOException("Cannot " + action);
        }
    }
}
