package org.jadios.sst.write;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jadios.bp.bp5.record.FormatId;
import org.jadios.bp.bp5.record.MetadataBytes;
import org.jadios.sst.net.SstConnection;
import org.jadios.sst.net.SstNode;
import org.jadios.sst.wire.ControlMessages;
import org.jadios.sst.wire.OutgoingMessage;
import org.jadios.sst.wire.RecordFormat;
import org.jadios.sst.wire.StepAnnouncement;
import org.jspecify.annotations.Nullable;

/** One reading job as the writer's rank 0 knows it: the steps that it holds, and what it has been sent. Guarded by {@link StepQueue}. */
final class AttachedReader {
    /** Names this reader in its messages. */
    final long controlHandle = SstNode.newHandle();

    /** The reader's own handle, for messages to it. */
    final long handle;

    final SstConnection connection;
    final Set<Long> heldSteps = new HashSet<>();

    /** How many steps it has asked for and not been given. */
    long wantedSteps;

    /** Those of the last step that it was given. It may have forgotten earlier ones. */
    private List<RecordFormat> sentFormats = List.of();

    private @Nullable MetadataBytes sentAttributes;

    /** The messages that wait until the reader is ready for them, or null once it is. */
    private @Nullable List<OutgoingMessage> untilActive = new ArrayList<>();

    AttachedReader(SstConnection connection, long handle) {
        this.connection = connection;
        this.handle = handle;
    }

    boolean isActive() {
        return untilActive == null;
    }

    void activate() {
        if (untilActive != null) {
            untilActive.forEach(connection::send);
            untilActive = null;
        }
    }

    /** Sends a step's metadata. ADIOS2 replaces all its attributes by those of a record, so any change sends them all. */
    @SuppressWarnings("ReferenceEquality")
    void announce(StepContent step) {
        List<RecordFormat> formats = new ArrayList<>();
        if (step.formats() != sentFormats) {
            Set<FormatId> known = new HashSet<>();
            sentFormats.forEach(format -> known.add(format.id()));
            step.formats().stream().filter(format -> known.add(format.id())).forEach(formats::add);
            sentFormats = step.formats();
        }
        MetadataBytes attributes = step.attributes();
        boolean changed = attributes != sentAttributes;
        sentAttributes = attributes;
        heldSteps.add(step.number());
        send(new StepAnnouncement(
                        step.number(),
                        formats,
                        step.variables(),
                        changed && attributes != null ? List.of(attributes) : List.of())
                .encode(handle));
    }

    void announceEnd(long lastStep) {
        send(ControlMessages.writerClose(handle, lastStep));
    }

    private void send(OutgoingMessage message) {
        if (untilActive == null) {
            connection.sendSoon(message);
        } else {
            untilActive.add(message);
        }
    }
}
