package org.jadios.sst.read;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jadios.Attribute;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.StepStatus;
import org.jadios.UsageException;
import org.jadios.bp.bp5.record.MetadataBytes;
import org.jadios.bp.bp5.record.StreamedSteps;
import org.jadios.core.config.Settings;
import org.jadios.core.engine.DataSource;
import org.jadios.core.engine.Failures;
import org.jadios.core.engine.RankMessage;
import org.jadios.core.engine.StoredStep;
import org.jadios.core.engine.Subscription;
import org.jadios.sst.net.ContactFile;
import org.jadios.sst.net.SstConnection;
import org.jadios.sst.net.SstNode;
import org.jadios.sst.net.SstParameters;
import org.jadios.sst.net.WatchedRanks;
import org.jadios.sst.wire.ControlMessages;
import org.jadios.sst.wire.MessageType;
import org.jadios.sst.wire.NodeAddress;
import org.jadios.sst.wire.WriterResponse;
import org.jspecify.annotations.Nullable;

/**
 * One rank's SST reader. Rank 0 joins the stream for the whole job, and receives and releases the steps. Every rank fetches
 * its own array data straight from the writing ranks. No rank of a reader listens on a port.
 */
public final class SstSubscription implements Subscription {
    private final SstNode node;
    private final @Nullable ControlLink control;
    private final SstData data;
    private final boolean columnMajor;
    private final boolean onDemand;
    private final StreamedSteps decoder;
    private final AtomicBoolean closed = new AtomicBoolean();
    private final long controlHandle;

    /** On {@link WatchedRanks}, the connection over which the writer watches this rank. */
    private final @Nullable SstConnection watch;

    private volatile StepInbox.@Nullable Announced held;
    private volatile long stepCount;
    private boolean requested;

    private SstSubscription(
            SstNode node,
            Settings settings,
            long handle,
            int rank,
            RankMessage.In writer,
            boolean watched,
            @Nullable ControlLink control) {
        this.node = node;
        this.control = control;
        columnMajor = writer.getBoolean();
        onDemand = writer.getBoolean();
        List<WriterResponse.Rank> ranks =
                writer.getList(() -> new WriterResponse.Rank(writer.getString(), writer.getLong()));
        decoder = new StreamedSteps(ranks.size(), columnMajor);
        data = new SstData(node, settings.get(SstParameters.PEER_TIMEOUT), handle, rank, ranks, control);

        controlHandle = writer.getLong();
        watch = writer.getBoolean() && watched ? data.connectToRoot() : null;
        if (watch != null) {
            watch.send(ControlMessages.toWriter(MessageType.READER_ACTIVATE, controlHandle));
        }
    }

    /** Waits for the writer and joins its stream. Collective. */
    public static Subscription open(ContactFile file, Settings settings, Communicator comm) {
        boolean spansHosts;
        try (Communicator host = comm.splitByNode()) {
            spansHosts = host.size() < comm.size();
        }
        boolean watched = WatchedRanks.include(comm);
        SstNode node = new SstNode(settings.get(SstParameters.PEER_TIMEOUT));
        try {
            long handle = comm.broadcast(DataType.INT64, new long[] {SstNode.newHandle()}, 0)[0];
            List<String> contacts = comm.gather(DataType.INT32, new int[] {node.id()}, 0).stream()
                    .map(id -> NodeAddress.contactString(id[0]))
                    .toList();
            AtomicReference<@Nullable ControlLink> control = new AtomicReference<>();
            byte[] writer = Failures.fromRoot(comm, () -> {
                WriterSearch.Joined joined = new WriterSearch(file, node, settings).join(handle, contacts, spansHosts);
                control.set(joined.link());
                RankMessage.Out out = new RankMessage.Out()
                        .putBoolean(!joined.writer().rowMajor())
                        .putBoolean(joined.writer().onDemand());
                return out.putList(
                                joined.writer().ranks(),
                                rank -> out.putString(rank.contact()).putLong(rank.dataHandle()))
                        .putLong(joined.writer().controlHandle())
                        .putBoolean(joined.watchesRanks())
                        .toArray();
            });
            return new SstSubscription(
                    node, settings, handle, comm.rank(), new RankMessage.In(writer), watched, control.get());
        } catch (RuntimeException | Error e) {
            node.close();
            throw e;
        }
    }

    private ControlLink control() {
        if (control == null) {
            throw new UsageException("only rank 0 receives the metadata of an SST stream");
        }
        return control;
    }

    @Override
    public StepStatus awaitStep(Duration timeout) {
        StepInbox inbox = control().inbox();
        if (onDemand && !requested) {
            requested = true;
            control().requestStep();
        }
        StepStatus status = inbox.await(Duration.ZERO);
        if (status != StepStatus.OK) {
            control().connection().flush();
            status = inbox.await(timeout);
        }
        if (status == StepStatus.OK) {
            StepInbox.Announced step = inbox.take();
            requested = false;
            data.enter(step);
            held = step;
            stepCount = step.number() + 1;
        }
        return status;
    }

    @Override
    public void releaseStep() {
        StepInbox.Announced step = held;
        held = null;
        if (step != null) {
            control().release(step.number());
        }
    }

    private StepInbox.Announced held(long step) {
        StepInbox.Announced announced = held;
        if (announced == null || announced.number() != step) {
            throw new UsageException("step " + step + " is not held");
        }
        return announced;
    }

    @Override
    public StoredStep step(long step) {
        List<MetadataBytes> records = held(step).records();
        return new SstStep(step, decoder.decode(step, records, control().inbox().formats()), records);
    }

    @Override
    public Map<String, Attribute> attributes(long step) {
        return held(step).attributes();
    }

    @Override
    public Summary summary() {
        return new Summary("", "", columnMajor, false, true, List.of(), List.of());
    }

    @Override
    public long stepCount() {
        return stepCount;
    }

    @Override
    public boolean hasLostWriter() {
        return data.hasLostWriter();
    }

    @Override
    public DataSource data() {
        return data;
    }

    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            if (control != null) {
                control.leave();
            } else if (watch != null) {
                watch.send(ControlMessages.toWriter(MessageType.READER_CLOSE, controlHandle));
            }
            node.close();
        }
    }
}
