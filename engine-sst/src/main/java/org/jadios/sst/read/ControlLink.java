package org.jadios.sst.read;

import java.io.EOFException;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import org.jadios.UnsupportedException;
import org.jadios.sst.net.SstConnection;
import org.jadios.sst.wire.ControlMessages;
import org.jadios.sst.wire.MessageType;
import org.jadios.sst.wire.ReceivedStruct;
import org.jadios.sst.wire.StepAnnouncement;
import org.jadios.sst.wire.WriterResponse;
import org.jadios.storage.Interrupts;
import org.jspecify.annotations.Nullable;

/** The connection between the ranks 0 of reader and writer. Beside array data, it carries the joining, the steps and their releases. */
final class ControlLink extends WriterLink {
    private final long streamHandle;
    private final long readerHandle;
    private final StepInbox inbox;
    private final CompletableFuture<String> dataPlane = new CompletableFuture<>();
    private final CompletableFuture<WriterResponse> response = new CompletableFuture<>();

    private volatile boolean probing;
    private volatile @Nullable SstConnection connection;
    private volatile @Nullable WriterResponse writer;

    ControlLink(long streamHandle, long readerHandle, boolean latestOnly) {
        this.streamHandle = streamHandle;
        this.readerHandle = readerHandle;
        inbox = new StepInbox(latestOnly);
    }

    StepInbox inbox() {
        return inbox;
    }

    SstConnection connection() {
        return Objects.requireNonNull(connection);
    }

    /**
     * Joins the stream as a job whose ranks have the given contact strings. ADIOS2 admits a reader only at the end of a step,
     * so this waits for as long as the writer shows signs of life.
     *
     * @param stillOpen is asked now and then, since ADIOS2 can close a stream and leave its connection open, with no answer
     * @throws IOException if the writer leaves before it has admitted this reader
     */
    WriterResponse join(SstConnection opened, List<String> contacts, BooleanSupplier stillOpen) throws IOException {
        connection = opened;
        probing = true;
        opened.send(ControlMessages.query(streamHandle));
        String plane = await(dataPlane, stillOpen);
        if (!plane.equals(ControlMessages.TCP_DATA_PLANE)) {
            throw new UnsupportedException(
                    "its writer offers its data only over '%s', and jadios needs TCP: set DataTransport=WAN on the writer"
                            .formatted(plane));
        }

        opened.send(ControlMessages.register(streamHandle, readerHandle, contacts));
        WriterResponse admitted = await(response, stillOpen);
        if (!admitted.bp5() || !admitted.throughRankZero()) {
            leave();
            throw new UnsupportedException("its writer has a setting that jadios does not support: set %s on the writer"
                    .formatted(admitted.bp5() ? "CPCommPattern=Min" : "MarshalMethod=BP5"));
        }
        return admitted;
    }

    private <T> T await(CompletableFuture<T> answer, BooleanSupplier stillOpen) throws IOException {
        while (true) {
            try {
                return answer.get(1, TimeUnit.SECONDS);
            } catch (TimeoutException e) {
                if (!stillOpen.getAsBoolean() && !answer.isDone()) {
                    IOException closed = new IOException("it closed the stream without admitting this reader", e);
                    connection().abort(closed);
                    throw closed;
                }
            } catch (ExecutionException e) {
                throw new IOException(
                        Objects.requireNonNullElse(e.getCause(), e).getMessage(), e);
            } catch (InterruptedException e) {
                throw Interrupts.failure(e);
            }
        }
    }

    void requestStep() {
        sendToWriter(MessageType.REQUEST_STEP);
    }

    void release(long step) {
        connection()
                .sendSoon(ControlMessages.release(Objects.requireNonNull(writer).controlHandle(), step));
    }

    /** Releases all steps, for good. */
    void leave() {
        probing = false;
        sendToWriter(MessageType.READER_CLOSE);
    }

    private void sendToWriter(MessageType type) {
        connection()
                .send(ControlMessages.toWriter(
                        type, Objects.requireNonNull(writer).controlHandle()));
    }

    @Override
    public void onMessage(SstConnection from, MessageType type, ReceivedStruct message) {
        WriterResponse admitted = writer;
        if (type == MessageType.QUERY_RESPONSE) {
            dataPlane.complete(message.text("writer_data_plane"));
        } else if (type == MessageType.WRITER_RESPONSE && admitted == null) {
            writer = admitted = WriterResponse.decode(message);
            // An ADIOS2 writer stands still until this comes, even if the reader is about to give up.
            sendToWriter(MessageType.READER_ACTIVATE);
            response.complete(admitted);
        } else if (type == MessageType.STEP_METADATA && admitted != null) {
            long skipped = admitted.bp5()
                    ? inbox.add(
                            StepAnnouncement.decode(message, admitted.ranks().size()))
                    : -1;
            if (skipped >= 0) {
                release(skipped);
            }
        } else if (type == MessageType.WRITER_CLOSE) {
            // ADIOS2's handles are addresses, and that of its stream is freed when its close returns.
            probing = false;
            inbox.onWriterClose();
        } else {
            super.onMessage(from, type, message);
        }
    }

    @Override
    public void onTick(SstConnection ticking) {
        super.onTick(ticking);
        if (probing) {
            ticking.probe(streamHandle);
        }
    }

    @Override
    public void onEnd(@Nullable Throwable reason) {
        // The stream learns it first, so that the beginStep after a failed get cannot miss it.
        inbox.onDisconnect(reason);
        super.onEnd(reason);
        Throwable cause = reason != null ? reason : new EOFException("the writer closed the connection");
        dataPlane.completeExceptionally(cause);
        response.completeExceptionally(cause);
    }
}
