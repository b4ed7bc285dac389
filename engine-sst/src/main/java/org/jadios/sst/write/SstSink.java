package org.jadios.sst.write;

import java.net.InetAddress;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jadios.Attribute;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.bp.bp5.record.BlockLocations;
import org.jadios.codec.BlockDescription;
import org.jadios.codec.Encoder;
import org.jadios.core.config.Settings;
import org.jadios.core.engine.BlockScan;
import org.jadios.core.engine.Declaration;
import org.jadios.core.engine.Failures;
import org.jadios.core.engine.PutData;
import org.jadios.core.engine.PutVariable;
import org.jadios.core.engine.RankMessage;
import org.jadios.core.engine.StepSink;
import org.jadios.sst.net.ContactFile;
import org.jadios.sst.net.SstNode;
import org.jadios.sst.net.SstParameters;
import org.jadios.sst.net.WatchedRanks;
import org.jadios.sst.wire.NodeAddress;
import org.jadios.sst.wire.WriterResponse;
import org.jadios.storage.Workers;
import org.jspecify.annotations.Nullable;

/**
 * One rank's SST writer. It copies each block into memory, where readers fetch it from this rank. At a commit the ranks'
 * records are gathered on rank 0, which announces the step and answers with the steps that all ranks can now free.
 */
public final class SstSink implements StepSink {
    private final Communicator comm;
    private final long firstStep;

    private final Duration peerTimeout;
    private final Workers workers;
    private final QueueMemory memory;
    private final DataServer server = new DataServer();
    private final @Nullable StepPublisher publisher;
    private final SstNode node;

    private final RecordGatherer records;
    private final BlockLocations places = new BlockLocations();

    /** On rank 0, the steps that the other ranks have yet to free. */
    private final Queue<Long> freed = new ConcurrentLinkedQueue<>();

    private StepBuffer data = server.newBuffer();

    /** On the other ranks. */
    private @Nullable RootLink root;

    private boolean lacksMemory;
    private boolean servesOn;

    private SstSink(ContactFile file, long firstStep, Settings settings, Communicator comm, int ranksOnHost) {
        this.comm = comm;
        this.firstStep = firstStep;

        peerTimeout = settings.get(SstParameters.PEER_TIMEOUT);
        node = new SstNode(peerTimeout);
        memory = new QueueMemory(settings, ranksOnHost);
        records = new RecordGatherer(comm, settings.minMax(), memory);
        workers = Workers.of(settings.threads(), ranksOnHost);
        publisher = comm.rank() == 0 ? new StepPublisher(file, new StepQueue(settings, this::free), memory) : null;
    }

    /** Starts a stream, and waits for {@code RendezvousReaderCount} readers. Collective. */
    public static StepSink open(ContactFile file, long firstStep, Settings settings, Communicator comm) {
        int ranksOnHost;
        try (Communicator host = comm.splitByNode()) {
            ranksOnHost = host.size();
        }
        InetAddress address = ListenAddress.of(settings.get(SstParameters.INTERFACE), ranksOnHost < comm.size());
        SstSink sink = new SstSink(file, firstStep, settings, comm, ranksOnHost);
        try {
            sink.start(address, settings);
            return sink;
        } catch (RuntimeException | Error e) {
            try (sink) {
                throw e;
            }
        }
    }

    private void start(InetAddress address, Settings settings) {
        String contact = node.listen(address, () -> new ReaderSession(server, publisher));
        List<WriterResponse.Rank> ranks = new ArrayList<>();
        byte[] mine = new RankMessage.Out()
                .putString(contact)
                .putLong(server.handle())
                .toArray();
        for (byte[] message : comm.gather(DataType.INT8, mine, 0)) {
            RankMessage.In in = new RankMessage.In(message);
            ranks.add(new WriterResponse.Rank(in.getString(), in.getLong()));
        }
        RankMessage.In first = new RankMessage.In(Failures.fromRoot(comm, () -> {
            Objects.requireNonNull(publisher).advertise(node, ranks);
            return new RankMessage.Out()
                    .putString(contact)
                    .putLong(publisher.rankHandle())
                    .toArray();
        }));
        boolean watched = WatchedRanks.include(comm);
        if (publisher == null) {
            root = new RootLink(node, NodeAddress.parse(first.getString()), first.getLong(), peerTimeout);
            if (watched) {
                root.startWatch();
            }
        }

        comm.barrier();
        byte[] unused = Failures.fromRoot(comm, () -> {
            Objects.requireNonNull(publisher)
                    .awaitReaders(
                            settings.get(SstParameters.RENDEZVOUS_READERS),
                            settings.openTimeoutOr(SstParameters.OPEN_TIMEOUT));
            return new byte[0];
        });
    }

    private void free(long step) {
        server.free(step);
        if (comm.size() > 1) {
            freed.add(step);
        }
    }

    @Override
    public long keptSteps() {
        return firstStep;
    }

    @Override
    public @Nullable Declaration keptDeclaration(String name) {
        return null;
    }

    @Override
    public Map<String, Attribute> keptAttributes() {
        return Map.of();
    }

    /** A step takes its memory as it is put. So the wait for memory is here, and the program computes until then. */
    @Override
    public void beginStep() {
        if (lacksMemory) {
            if (publisher != null) {
                publisher.queue().awaitMemory();
            }
            shareQueueState();
        }
        if (data.size() > 0) {
            data.release();
            data = server.newBuffer();
        }
        places.clear();
    }

    @Override
    public void put(PutVariable variable, int block, PutData source) {
        BlockScan scan = new BlockScan(source);
        long offset = data.alignEnd();
        Encoder compression = variable.compression();
        if (compression == null) {
            data.append(scan, workers);
        } else {
            Declaration declared = variable.declaration();
            long[] count =
                    Arrays.copyOfRange(variable.counts(), block * declared.ndim(), (block + 1) * declared.ndim());
            BlockDescription facts =
                    new BlockDescription(declared.type(), declared.type().size(), count, ByteOrder.LITTLE_ENDIAN, -1);
            compression.encode(scan, facts, workers, data::append);
        }
        places.set(variable, block, offset, data.size() - offset);
        places.setMinMax(variable, block, scan);
    }

    @Override
    public void commit(Step step) {
        flush(step.deferred());
        // A reader may ask for the data as soon as rank 0 has the record.
        StepBuffer committed = data;
        data = server.newBuffer();
        server.add(step.number(), committed);
        List<StepPublisher.Share> shares = records.gather(step.variables(), places, committed);
        if (publisher != null) {
            publisher.publish(step.number(), shares, step.attributes());
        }
        shareQueueState();
    }

    /** Tells all ranks which steps they can free, and whether the next step must wait for more. Collective. */
    private void shareQueueState() {
        // Asked first, so that a step that has made room is among those freed.
        lacksMemory = publisher != null && publisher.queue().lacksMemory();
        if (comm.size() > 1) {
            LongStream done =
                    Stream.generate(freed::poll).takeWhile(Objects::nonNull).mapToLong(Long::longValue);
            long[] state = comm.broadcast(
                    DataType.INT64,
                    LongStream.concat(LongStream.of(lacksMemory ? 1 : 0), done).toArray(),
                    0);
            lacksMemory = state[0] == 1;
            Arrays.stream(state, 1, state.length).forEach(server::free);
        }
    }

    @Override
    public void sync() {}

    /**
     * Rank 0 waits for the readers. Another rank must not wait for rank 0, which may be waiting for it elsewhere. So it goes
     * on serving in the background, until a connection to rank 0 ends.
     */
    @Override
    public void drain() {
        if (publisher != null) {
            // By then a frozen reader has been given up.
            publisher.drain(peerTimeout.multipliedBy(2));
        } else if (server.isEmpty()) {
            Objects.requireNonNull(root).endWatch();
        } else {
            servesOn = true;
            Objects.requireNonNull(root).whenRootHasLeft(this::stopServing);
        }
    }

    private void stopServing() {
        node.close();
        server.clear();
    }

    @Override
    public void close() {
        try (memory) {
            if (publisher != null) {
                publisher.close();
            }
        } finally {
            if (!servesOn) {
                stopServing();
            }
        }
    }
}
