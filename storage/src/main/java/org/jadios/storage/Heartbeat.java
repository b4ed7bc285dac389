package org.jadios.storage;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jadios.AdiosException;

/** A thread that writes the time into a writer's owner file every second, so that other hosts see that it is alive. */
final class Heartbeat implements Runnable, AutoCloseable {
    private static final Duration INTERVAL = Duration.ofSeconds(1);

    private final OutputFile ownerFile;
    private final Lease lease;
    private final Duration interval;
    private boolean stopped;

    private Heartbeat(OutputFile ownerFile, Lease lease, Duration interval) {
        this.interval = interval;
        this.ownerFile = ownerFile;
        this.lease = lease;
    }

    /** Starts to beat. The file stays open, so that no beat can land in a successor's owner file of the same name. */
    static Heartbeat start(StoragePath ownerFile, Lease lease) {
        Heartbeat heartbeat =
                new Heartbeat(ownerFile.openOutput(), lease, Host.of(ownerFile).scaled(INTERVAL));
        Thread thread = new Thread(heartbeat, "jadios-heartbeat");
        thread.setDaemon(true);
        thread.start();
        return heartbeat;
    }

    @Override
    public synchronized void run() {
        try {
            while (!stopped) {
                TimeUnit.NANOSECONDS.timedWait(this, interval.toNanos());
                if (!stopped) {
                    beat();
                }
            }
        } catch (InterruptedException e) {
            // The program is ending its threads. The lease is then confirmed before writes instead.
        }
    }

    private void beat() {
        try {
            lease.confirm();
            ownerFile.write(OwnerRecord.HEARTBEAT_OFFSET, OwnerRecord.newHeartbeat());
            // A network file system would otherwise keep the write in this host's cache.
            ownerFile.sync();
        } catch (AdiosException e) {
            // A fault that lasts reaches the writer when it checks its lease.
        }
    }

    @Override
    public synchronized void close() {
        stopped = true;
        notifyAll();
        ownerFile.close();
    }
}
