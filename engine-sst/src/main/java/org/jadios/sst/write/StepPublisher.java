package org.jadios.sst.write;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jadios.AdiosException;
import org.jadios.Attribute;
import org.jadios.UsageException;
import org.jadios.bp.bp5.record.AttributeRecord;
import org.jadios.bp.bp5.record.FormatId;
import org.jadios.bp.bp5.record.MetadataBytes;
import org.jadios.core.engine.Failures;
import org.jadios.sst.net.ContactFile;
import org.jadios.sst.net.SstNode;
import org.jadios.sst.wire.NodeAddress;
import org.jadios.sst.wire.RecordFormat;
import org.jadios.sst.wire.WriterResponse;
import org.jspecify.annotations.Nullable;

/**
 * Rank 0's part of an SST writer: it owns the contact file, admits readers, and turns the records of all ranks into steps
 * for the {@link StepQueue}.
 */
final class StepPublisher {
    private static final Duration PREDECESSOR_WAIT = Duration.ofSeconds(2);

    /** About what the queue's own objects take for a step. */
    private static final int STEP_OVERHEAD = 512;

    private final ContactFile file;
    private final long streamHandle = SstNode.newHandle();
    private final long rankHandle = SstNode.newHandle();
    private final StepQueue queue;
    private final QueueMemory memory;
    private final Map<String, Attribute> attributes = new LinkedHashMap<>();
    private final Map<Integer, RecordFormat> formatOfRank = new HashMap<>();

    private volatile List<WriterResponse.Rank> ranks = List.of();
    private volatile boolean closed;
    private List<RecordFormat> formats = List.of();
    private @Nullable MetadataBytes attributeRecord;

    /**
     * One rank's share of a step.
     *
     * @param format null if it is that of the rank's last record
     * @param load as in {@link StepContent}
     */
    @SuppressWarnings("ArrayRecordComponent")
    record Share(byte[] record, @Nullable RecordFormat format, double load) {}

    StepPublisher(ContactFile file, StepQueue queue, QueueMemory memory) {
        this.file = file;
        this.queue = queue;
        this.memory = memory;
    }

    long streamHandle() {
        return streamHandle;
    }

    /** Returns the secret by which the writer's other ranks make themselves known. */
    long rankHandle() {
        return rankHandle;
    }

    StepQueue queue() {
        return queue;
    }

    /** Writes the contact file, in place of a dead writer's. */
    void advertise(SstNode node, List<WriterResponse.Rank> writers) {
        ContactFile.Contact earlier = file.read();
        if (earlier != null && answers(node, earlier.address())) {
            throw new UsageException("another writer is streaming under that name, at " + earlier.address());
        }
        ranks = List.copyOf(writers);
        file.write(streamHandle, writers.get(0).contact());
    }

    private static boolean answers(SstNode node, NodeAddress address) {
        try {
            node.connect(address, "an earlier writer", PREDECESSOR_WAIT, new EndWatcher(() -> {}))
                    .abort(new AdiosException("no longer needed"));
            return true;
        } catch (IOException dead) {
            return false;
        }
    }

    /** Waits until that many readers have joined. There is no limit, so a long wait is explained once. */
    void awaitReaders(int count, Duration patience) {
        if (!queue.awaitReaders(count, patience)) {
            boolean loopback = NodeAddress.parse(ranks.get(0).contact()).isLoopback();
            Failures.warn("%s: the writer is still waiting for its readers, since RendezvousReaderCount is %s%s"
                    .formatted(file, count, loopback ? ". For a reader on another host, set NetworkInterface" : ""));
            queue.awaitReaders(count, ChronoUnit.FOREVER.getDuration());
        }
    }

    /**
     * Returns what to do if a {@linkplain org.jadios.sst.net.WatchedRanks watched rank} is lost, or null if its handle is
     * wrong. Its job cannot go on, so a reader's rank costs that reader its connection, and a writer's rank all readers.
     */
    @Nullable
    Consumer<Throwable> onLossOfRank(long handle) {
        if (handle == rankHandle) {
            return cause -> giveUp(queue.readers(), new AdiosException("one of the writer's ranks was lost", cause));
        }
        for (AttachedReader reader : queue.readers()) {
            if (reader.controlHandle == handle) {
                return cause -> giveUp(List.of(reader), cause);
            }
        }
        return null;
    }

    private void giveUp(List<AttachedReader> readers, Throwable reason) {
        if (!closed) {
            readers.forEach(reader -> reader.connection.abort(reason));
        }
    }

    WriterResponse responseTo(AttachedReader reader) {
        return new WriterResponse(reader.controlHandle, ranks, true, true, true, queue.isOnDemand());
    }

    /** Goes on without a reader whose connection has ended. */
    void lose(AttachedReader reader, @Nullable Throwable failure) {
        if (!closed) {
            Failures.warn("%s: the stream goes on without %s, which %s%s"
                    .formatted(
                            file,
                            reader.connection,
                            reader.isActive() ? "was lost" : "did not finish joining (ADIOS2 must be 2.11 or 2.12)",
                            failure == null ? "" : ": " + failure.getMessage()));
        }
        queue.detach(reader);
    }

    /** Queues a step, which may wait for readers. */
    void publish(long number, List<Share> shares, List<Attribute> changedAttributes) {
        boolean newFormats = !changedAttributes.isEmpty() && attributeRecord == null;
        long metadata = STEP_OVERHEAD;
        if (!changedAttributes.isEmpty()) {
            changedAttributes.forEach(attribute -> attributes.put(attribute.name(), attribute));
            attributeRecord = new MetadataBytes(AttributeRecord.encode(List.copyOf(attributes.values())), "", 0);
            metadata += attributeRecord.size();
        }
        List<MetadataBytes> records = new ArrayList<>(shares.size());
        double load = 0;
        for (Share share : shares) {
            if (share.format != null) {
                formatOfRank.put(records.size(), share.format);
                metadata += share.format.description().length;
                newFormats = true;
            }
            records.add(new MetadataBytes(ByteBuffer.wrap(share.record), "", 0));
            metadata += share.record.length;
            load = Math.max(load, share.load);
        }
        if (newFormats) {
            formats = distinctFormats();
        }
        queue.add(new StepContent(
                number, records, formats, attributeRecord, metadata, Math.max(load, memory.load(metadata))));
    }

    private List<RecordFormat> distinctFormats() {
        Map<FormatId, RecordFormat> distinct = new LinkedHashMap<>();
        formatOfRank.replaceAll((rank, format) -> distinct.computeIfAbsent(format.id(), id -> format));
        if (attributeRecord != null) {
            distinct.put(AttributeRecord.format().id(), RecordFormat.of(AttributeRecord.format()));
        }
        return List.copyOf(distinct.values());
    }

    /** Ends the stream, and waits until its readers are done. There is no limit, so a long wait is explained. */
    void drain(Duration patience) {
        awaitLaggingReaders(queue::awaitRequests, patience);
        try {
            // A reader that sees the end may open the name again for the next stream, and must not join this one twice.
            file.delete(streamHandle);
        } catch (AdiosException reportedByClose) {
            // The readers get their steps first.
        }
        queue.end();
        awaitLaggingReaders(queue::awaitReleases, patience);
    }

    private void awaitLaggingReaders(Predicate<Duration> wait, Duration patience) {
        if (!wait.test(patience)) {
            Failures.warn(
                    ("%s: the writer's close is still waiting for %s. A reader must read to the end or close. If two"
                                    + " jobs stream to each other, each must close its reader before its writer")
                            .formatted(file, String.join(" and ", queue.laggingReaders())));
            boolean unused = wait.test(ChronoUnit.FOREVER.getDuration());
        }
    }

    /** Removes the contact file. Connections that end from now on are no loss. */
    void close() {
        closed = true;
        if (!ranks.isEmpty()) {
            file.delete(streamHandle);
        }
    }
}
