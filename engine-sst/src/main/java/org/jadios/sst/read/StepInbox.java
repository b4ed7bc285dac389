package org.jadios.sst.read;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jadios.AdiosException;
import org.jadios.Attribute;
import org.jadios.DamagedException;
import org.jadios.StepStatus;
import org.jadios.UnsupportedException;
import org.jadios.bp.bp5.record.AttributeRecord;
import org.jadios.bp.bp5.record.MetadataBytes;
import org.jadios.core.engine.Failures;
import org.jadios.sst.wire.StepAnnouncement;
import org.jadios.storage.Interrupts;
import org.jadios.storage.MemoryBudget;
import org.jspecify.annotations.Nullable;

/**
 * The steps that the writer has announced and the program has not begun, on the reader's rank 0, and how the stream has
 * ended. Formats and attributes are taken from every announcement, also of a step that is skipped. Thread-safe.
 */
final class StepInbox {
    /** About what an announcement takes beside its records. */
    private static final int STEP_OVERHEAD = 256;

    private final boolean latestOnly;
    private final ReceivedFormats formats = new ReceivedFormats();
    private final Deque<Announced> steps = new ArrayDeque<>();

    /** ADIOS2 sends the attributes of a dropped step at once, but their format only with the next step. */
    private final Deque<MetadataBytes> undecodedAttributes = new ArrayDeque<>();

    private Map<String, Attribute> attributes = Map.of();
    private long queuedBytes;
    private long undecodedBytes;
    private long lastStep = -1;
    private boolean writerClosed;
    private boolean disconnected;
    private @Nullable Throwable failure;

    /** A step with its variable records, and the attributes in force. */
    record Announced(long number, List<MetadataBytes> records, Map<String, Attribute> attributes, long bytes) {}

    StepInbox(boolean latestOnly) {
        this.latestOnly = latestOnly;
    }

    ReceivedFormats formats() {
        return formats;
    }

    /** Takes an announcement, and returns the step that it makes the reader skip, or -1. */
    synchronized long add(StepAnnouncement step) {
        step.formats().forEach(formats::add);
        long bytes = STEP_OVERHEAD + addAttributes(step.attributes());
        if (step.variables().isEmpty()) {
            return -1;
        }
        if (step.step() <= lastStep) {
            throw new DamagedException("the writer announced step %s after step %s".formatted(step.step(), lastStep));
        }
        lastStep = step.step();
        formats.use(lastStep, step.variables());
        long skipped = latestOnly && !steps.isEmpty() ? remove().number : -1;
        for (MetadataBytes record : step.variables()) {
            bytes += record.size();
        }
        queuedBytes += bytes;
        if (queuedBytes > MemoryBudget.STAGING.bytes()) {
            throw new UnsupportedException(
                    "the metadata of the %s steps by which the writer is ahead does not fit in memory: set QueueLimit on the writer, or raise -Xmx"
                            .formatted(steps.size()));
        }
        steps.add(new Announced(lastStep, step.variables(), attributes, bytes));
        notifyAll();
        return skipped;
    }

    /** Merges records into a new table of attributes, and returns their size. Of several ranks the lowest wins. */
    private long addAttributes(List<MetadataBytes> records) {
        long bytes = 0;
        for (int rank = records.size() - 1; rank >= 0; rank--) {
            MetadataBytes record = records.get(rank);
            bytes += record.size();
            if (undecodedAttributes.isEmpty()
                    || !record.buffer().equals(undecodedAttributes.getLast().buffer())) {
                undecodedAttributes.add(record);
                undecodedBytes += record.size() + STEP_OVERHEAD;
                MemoryBudget.STAGING.admit(undecodedBytes, "The writer's list of attributes");
            }
        }
        if (!undecodedAttributes.isEmpty() && formats.has(undecodedAttributes.getLast())) {
            Map<String, Attribute> merged = new HashMap<>(attributes);
            while (!undecodedAttributes.isEmpty()) {
                MetadataBytes record = undecodedAttributes.remove();
                for (Attribute attribute :
                        AttributeRecord.decode(formats.of(record, false).description(), record)) {
                    merged.put(attribute.name(), attribute);
                }
            }
            attributes = merged;
            undecodedBytes = 0;
        }
        return bytes;
    }

    private Announced remove() {
        Announced step = steps.remove();
        queuedBytes -= step.bytes;
        return step;
    }

    /** Notes that no more steps will be announced. */
    synchronized void onWriterClose() {
        writerClosed = true;
        notifyAll();
    }

    /** Notes that the connection has ended, so that the data of the steps that are left is out of reach. */
    synchronized void onDisconnect(@Nullable Throwable reason) {
        disconnected = true;
        failure = reason;
        notifyAll();
    }

    /** Waits for a step, and returns the status that the stream then has. After {@code OK}, {@link #take} it. */
    synchronized StepStatus await(Duration timeout) {
        long start = System.nanoTime();
        long limit = TimeUnit.NANOSECONDS.convert(timeout);
        try {
            for (long left = limit;
                    steps.isEmpty() && !writerClosed && !disconnected && left > 0;
                    left = limit - (System.nanoTime() - start)) {
                TimeUnit.NANOSECONDS.timedWait(this, left);
            }
        } catch (InterruptedException e) {
            throw Interrupts.failure(e);
        }
        if (steps.isEmpty() && writerClosed) {
            return StepStatus.END_OF_STREAM;
        }
        if (failure instanceof DamagedException || failure instanceof UnsupportedException) {
            throw Failures.within("the connection to the writer was given up", (AdiosException) failure);
        }
        return disconnected ? StepStatus.WRITER_DIED : steps.isEmpty() ? StepStatus.NOT_READY : StepStatus.OK;
    }

    /** Removes the next step, of which there must be one. */
    synchronized Announced take() {
        Announced step = remove();
        formats.forgetBefore(step.number);
        return step;
    }
}
