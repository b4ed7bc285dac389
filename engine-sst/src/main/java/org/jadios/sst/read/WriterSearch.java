package org.jadios.sst.read;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jadios.NotFoundException;
import org.jadios.UsageException;
import org.jadios.core.config.Settings;
import org.jadios.core.engine.Failures;
import org.jadios.sst.net.ContactFile;
import org.jadios.sst.net.SstConnection;
import org.jadios.sst.net.SstNode;
import org.jadios.sst.net.SstParameters;
import org.jadios.sst.wire.NodeAddress;
import org.jadios.sst.wire.WriterResponse;
import org.jadios.storage.Interrupts;
import org.jspecify.annotations.Nullable;

/**
 * Finds a stream's writer and joins it, on the reader's rank 0. It waits up to {@code OpenTimeoutSecs} for a contact file
 * whose writer answers, and so waits past one that a dead writer has left.
 */
final class WriterSearch {
    /** How long one address may take to answer, before the contact file is read again. */
    private static final Duration ATTEMPT = Duration.ofSeconds(5);

    private static final long SHORTEST_PAUSE_MILLIS = 5;
    private static final long LONGEST_PAUSE_MILLIS = 1000;

    private static final String NAME_AN_INTERFACE =
            "set NetworkInterface on the writer to an interface that this reader can reach";

    private final ContactFile file;
    private final SstNode node;
    private final Settings settings;
    private String obstacle;
    private boolean warned;

    /**
     * A reader that the writer has admitted.
     *
     * @param watchesRanks whether the writer is jadios, which alone names its host
     */
    record Joined(ControlLink link, WriterResponse writer, boolean watchesRanks) {}

    WriterSearch(ContactFile file, SstNode node, Settings settings) {
        this.file = file;
        this.node = node;
        this.settings = settings;
        obstacle = "there is no contact file " + file
                + (file.toString().endsWith(".sst.sst") ? ". Name the stream without the ending .sst" : "");
    }

    /**
     * Joins as a job whose ranks have the given contact strings.
     *
     * @param spansHosts whether those ranks are on several hosts
     */
    Joined join(long readerHandle, List<String> contacts, boolean spansHosts) {
        Duration timeout = settings.openTimeoutOr(SstParameters.OPEN_TIMEOUT);
        long start = System.nanoTime();
        while (true) {
            ContactFile.Contact contact = file.read();
            Joined joined = contact == null ? null : tryJoin(contact, readerHandle, contacts, spansHosts);
            if (joined != null) {
                return joined;
            }
            long waited = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
            if (waited >= timeout.toMillis()) {
                throw new NotFoundException("no writer came within OpenTimeoutSecs = %s: %s"
                        .formatted(timeout.toMillis() / 1000.0, obstacle));
            }
            pause(Math.min(timeout.toMillis() - waited, Math.max(SHORTEST_PAUSE_MILLIS, waited / 8)));
        }
    }

    private void pause(long millis) {
        if (millis >= LONGEST_PAUSE_MILLIS) {
            file.forgetCachedAbsence();
        }
        try {
            Thread.sleep(Math.min(millis, LONGEST_PAUSE_MILLIS));
        } catch (InterruptedException e) {
            throw Interrupts.failure(e);
        }
    }

    private @Nullable Joined tryJoin(
            ContactFile.Contact contact, long readerHandle, List<String> contacts, boolean spansHosts) {
        NodeAddress address = contact.address();
        ControlLink link =
                new ControlLink(contact.handle(), readerHandle, settings.get(SstParameters.LATEST_STEP_ONLY));
        try {
            SstConnection connection = node.connect(address, "the writer", ATTEMPT, link);
            if (spansHosts && address.isLoopback()) {
                throw new UsageException("this job runs on several hosts, but its writer listens only on loopback: "
                        + NAME_AN_INTERFACE);
            }
            WriterResponse writer = link.join(connection, contacts, () -> contact.equals(file.read()));
            return new Joined(link, writer, !contact.host().isEmpty());
        } catch (IOException e) {
            if (!address.isLoopback()
                    || contact.host().isEmpty()
                    || contact.host().equals(file.localHost())) {
                obstacle =
                        "%s names a writer at %s, which does not answer (%s)".formatted(file, address, e.getMessage());
                return null;
            }
            obstacle = "%s names a writer that listens only on the loopback of another host, %s: %s"
                    .formatted(file, contact.host(), NAME_AN_INTERFACE);
            if (!warned) {
                warned = true;
                Failures.warn("waiting for a new writer, because " + obstacle);
            }
            return null;
        }
    }
}
