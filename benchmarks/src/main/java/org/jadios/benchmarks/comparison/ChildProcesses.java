package org.jadios.benchmarks.comparison;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Starts the benchmarks' child processes with a time limit, so that none can hang a run. */
public final class ChildProcesses {
    private static final int LONGEST_MINUTES = 15;

    private ChildProcesses() {}

    /** Runs a command to its end, and fails unless it succeeds. */
    public static void run(ProcessBuilder command) throws IOException, InterruptedException {
        int status = start(command).waitFor();
        if (status != 0) {
            List<String> words = command.command();
            throw new IOException(words.get(0) + " ended with status " + status);
        }
    }

    /** Starts a command. Its output, unless that is redirected, and its errors go to our standard error. */
    static Process start(ProcessBuilder command) throws IOException {
        Process process = command.redirectError(ProcessBuilder.Redirect.INHERIT).start();
        process.getOutputStream().close();
        inBackground(() -> process.getInputStream().transferTo(System.err));
        inBackground(() -> awaitOrKill(process, TimeUnit.MINUTES.toSeconds(LONGEST_MINUTES)));
        return process;
    }

    /** Waits for a process. If it does not end in time, kills it and its descendants. */
    static void awaitOrKill(Process process, long seconds) throws InterruptedException {
        if (!process.waitFor(seconds, TimeUnit.SECONDS)) {
            System.err.println("Process " + process.pid() + " has not ended within " + seconds + " s, and is killed");
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
    }

    private interface Task {
        void run() throws IOException, InterruptedException;
    }

    private static void inBackground(Task task) {
        Thread thread = new Thread(() -> {
            try {
                task.run();
            } catch (IOException | InterruptedException e) {
                System.err.println("Lost touch with a child process: " + e);
            }
        });
        thread.setDaemon(true);
        thread.start();
    }
}
