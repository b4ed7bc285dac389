package org.jadios.sst.write;

import java.io.EOFException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jadios.sst.net.SstConnection;
import org.jadios.sst.wire.ControlMessages;
import org.jadios.sst.wire.MessageType;
import org.jadios.sst.wire.OutgoingMessage;
import org.jadios.sst.wire.ReadRequest;
import org.jadios.sst.wire.ReceivedStruct;
import org.jspecify.annotations.Nullable;

/**
 * The writer's side of one connection: it checks the handle in each message, and passes the message on. One connection
 * carries several readers if an ADIOS2 process has opened the stream more than once.
 *
 * <p>A {@linkplain org.jadios.sst.net.WatchedRanks watched rank} of a jadios job sends {@code ReaderActivate} on a connection
 * of its own, and answers probes until it has sent {@code ReaderClose}.
 */
final class ReaderSession implements SstConnection.Handler {
    private static final int MOST_READERS = 64;

    private final DataServer data;
    private final @Nullable StepPublisher publisher;
    private final Map<Long, AttachedReader> readers = new HashMap<>();
    private @Nullable Consumer<Throwable> onLossOfRank;

    /** Starts a session. Only rank 0 has a publisher. */
    ReaderSession(DataServer data, @Nullable StepPublisher publisher) {
        this.data = data;
        this.publisher = publisher;
    }

    @Override
    public void onMessage(SstConnection connection, MessageType type, ReceivedStruct message) {
        if (type == MessageType.READ_REQUEST) {
            data.serve(connection, ReadRequest.decode(message));
        } else if (publisher == null) {
            throw message.damaged("only rank 0 takes it");
        } else if (type == MessageType.QUERY || type == MessageType.READER_REGISTER) {
            if (message.integer("writer_ID") != publisher.streamHandle()) {
                throw message.damaged("its handle is wrong");
            }
            connection.trust();
            if (type == MessageType.QUERY) {
                connection.send(ControlMessages.queryResponse(message));
            } else {
                register(connection, message, publisher);
            }
        } else if (type == MessageType.READER_ACTIVATE && readers.isEmpty()) {
            onLossOfRank = publisher.onLossOfRank(message.integer("WSR_Stream"));
            if (onLossOfRank == null) {
                throw message.damaged("its handle is wrong");
            }
            connection.trust();
        } else if (type == MessageType.READER_CLOSE && onLossOfRank != null) {
            onLossOfRank = null;
        } else if (!connection.isTrusted()) {
            throw message.damaged("it has shown no handle");
        } else if (type != MessageType.QUERY_RESPONSE) {
            control(type, message, publisher.queue());
        }
    }

    private void register(SstConnection connection, ReceivedStruct message, StepPublisher admitting) {
        if (readers.size() == MOST_READERS) {
            throw message.damaged("its connection carries too many readers");
        }
        AttachedReader reader = new AttachedReader(connection, ControlMessages.readerHandle(message));
        OutgoingMessage response = admitting.responseTo(reader).encode(message.integer("writer_response_condition"));

        readers.put(reader.controlHandle, reader);
        // Attached first, so that the reader misses no step that is committed after its open has returned.
        admitting.queue().attach(reader);
        connection.send(response);
    }

    private void control(MessageType type, ReceivedStruct message, StepQueue queue) {
        AttachedReader reader = readers.get(message.integer("WSR_Stream"));
        if (reader == null) {
            return;
        }
        switch (type) {
            case READER_ACTIVATE -> queue.activate(reader);
            case REQUEST_STEP -> queue.request(reader);
            case RELEASE_STEP -> queue.release(reader, message.integer("Timestep"));
            case READER_CLOSE -> {
                readers.remove(reader.controlHandle);
                queue.detach(reader);
            }
            default -> throw message.damaged("a writer does not take it");
        }
    }

    @Override
    public void onTick(SstConnection connection) {
        if (onLossOfRank != null) {
            connection.probe(0);
        } else if (connection.isBackedUp()) {
            // A reply that a frozen reader never takes would keep its whole step in memory.
            connection.checkSilence();
        }
        for (AttachedReader reader : readers.values()) {
            if (reader.isActive()) {
                connection.probe(reader.handle);
            } else {
                connection.checkSilence();
            }
        }
    }

    @Override
    public void onEnd(@Nullable Throwable failure) {
        if (onLossOfRank != null) {
            onLossOfRank.accept(failure != null ? failure : new EOFException("one of its ranks has ended"));
        }
        for (AttachedReader reader : readers.values()) {
            Objects.requireNonNull(publisher).lose(reader, failure);
        }
    }
}
