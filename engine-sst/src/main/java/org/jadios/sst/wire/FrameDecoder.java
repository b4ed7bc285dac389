package org.jadios.sst.wire;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jadios.AdiosException;
import org.jadios.DamagedException;
import org.jadios.UnsupportedException;
import org.jadios.bp.bp5.record.FfsFormat;
import org.jadios.bp.bp5.record.FfsRecordFrame;
import org.jadios.bp.bp5.record.FormatId;
import org.jadios.bp.bp5.record.MetadataBytes;
import org.jadios.storage.MemoryBudget;
import org.jspecify.annotations.Nullable;

/**
 * Turns the bytes of one connection into handshakes and messages, however the network has divided them. It trusts nothing:
 * whatever breaks the {@linkplain Frames protocol} or a limit is an {@link AdiosException}, after which the connection is of no
 * more use. The data of a read reply is not buffered, and goes straight to where its reader wants it.
 */
public final class FrameDecoder {
    private static final int LARGEST_FORMAT = 8192;
    private static final int MOST_FORMATS = 32;
    private static final int LARGEST_STRUCT = 1024;

    /** Receives what is decoded. */
    public interface Listener {
        /** Takes the peer's handshake, which comes first and once. */
        void onHandshake(int nodeId);

        /** Returns the most bytes that the next message may have, unless it is a read reply. */
        long messageLimit();

        /** Takes a message, whose bytes it may keep. */
        void onMessage(MessageType type, ReceivedStruct message);

        /** Returns a buffer with exactly {@code length} bytes left for a reply's data, or fails if none was asked for. */
        ByteBuffer replyBuffer(ReceivedStruct reply, long length);

        /** Says that the last {@link #replyBuffer} is full. */
        void onReply();
    }

    /** What the bytes that are being collected are. */
    private enum Part {
        PREAMBLE,
        HEADER,
        HANDSHAKE,
        FORMAT,
        RECORD_ID,
        MESSAGE,
        REPLY_FIELDS,
        REPLY_DATA
    }

    /** A layout that the peer has described, with a null type for a message that is ignored. */
    private record Described(FfsFormat format, @Nullable MessageType type, int bodyOffset) {}

    private final String peer;
    private final Listener listener;
    private final boolean accepted;
    private final Map<FormatId, Described> formats = new HashMap<>();
    private final ByteBuffer header =
            ByteBuffer.allocate(FfsRecordFrame.FLAT_BODY).order(ByteOrder.LITTLE_ENDIAN);

    private Part part = Part.HEADER;
    private ByteBuffer collected = header;
    private boolean greeted;
    private int recordLength;
    private @Nullable Described described;

    /**
     * Starts at a connection's first byte.
     *
     * @param peer names the other side in failures
     * @param accepted whether the other side opened the connection
     */
    public FrameDecoder(String peer, boolean accepted, Listener listener) {
        this.peer = peer;
        this.accepted = accepted;
        this.listener = listener;
        expect(accepted ? Part.PREAMBLE : Part.HEADER, accepted ? Frames.PREAMBLE : Frames.HEADER);
    }

    /** Decodes all remaining bytes of a buffer. */
    public void feed(ByteBuffer input) {
        while (input.hasRemaining()) {
            int length = Math.min(input.remaining(), collected.remaining());
            collected.put(collected.position(), input, input.position(), length);
            collected.position(collected.position() + length);
            input.position(input.position() + length);
            advance();
        }
    }

    /** Returns the buffer that the next bytes belong in, if they are a reply's data. Call {@link #advance} after adding some. */
    public @Nullable ByteBuffer replyInProgress() {
        return part == Part.REPLY_DATA ? collected : null;
    }

    /** Goes on to the next part of the frame if this one is complete. */
    public void advance() {
        while (!collected.hasRemaining()) {
            switch (part) {
                case PREAMBLE -> expect(Part.HEADER, Frames.HEADER);
                case HEADER -> decodeHeader();
                case HANDSHAKE -> decodeHandshake();
                case FORMAT -> decodeFormat();
                case RECORD_ID -> decodeRecordId();
                case MESSAGE -> decodeMessage();
                case REPLY_FIELDS -> decodeReplyFields();
                case REPLY_DATA -> {
                    expect(Part.HEADER, Frames.HEADER);
                    listener.onReply();
                }
            }
        }
    }

    private void expect(Part next, int length) {
        part = next;
        collected = header.clear().limit(length);
    }

    private void collect(Part next, int length) {
        part = next;
        collected =
                ByteBuffer.wrap(MemoryBudget.newBytes(length, "An SST message")).order(ByteOrder.LITTLE_ENDIAN);
    }

    private void decodeHeader() {
        int kind = header.getInt(0);
        int length = header.getInt(4);
        if (!greeted && kind == Frames.HANDSHAKE && length == Frames.HANDSHAKE_VERSION) {
            expect(Part.HANDSHAKE, Frames.HANDSHAKE_REST);
        } else if (greeted && kind == Frames.FORMAT && length > Frames.FORMAT_PREFIX && length <= LARGEST_FORMAT) {
            collect(Part.FORMAT, length);
        } else if (greeted && (kind & ~0xff) == Frames.MESSAGE && length >= FfsRecordFrame.FLAT_BODY) {
            recordLength = length;
            expect(Part.RECORD_ID, FfsRecordFrame.FLAT_BODY);
        } else {
            throw bad("a frame that begins with %016x".formatted(Long.reverseBytes(header.getLong(0))));
        }
    }

    private void decodeHandshake() {
        int id = header.getInt(4);
        if (((id & Frames.ANSWER) == 0) != accepted) {
            throw bad("the handshake of the wrong side");
        }
        greeted = true;
        expect(Part.HEADER, Frames.HEADER);
        listener.onHandshake(id & ~Frames.ANSWER);
    }

    private void decodeFormat() {
        int length = collected.limit() - Frames.FORMAT_PREFIX;
        if (collected.getInt(0) != Frames.FORMAT_VERSION
                || collected.getInt(8) != FormatId.SIZE
                || collected.getInt(12) != length) {
            throw bad("a format frame with wrong lengths");
        }
        FfsFormat format = FfsFormat.decode(new MetadataBytes(collected.slice(Frames.FORMAT_PREFIX, length), peer, 0));
        int size = format.top().size();
        if (!format.order().equals(ByteOrder.LITTLE_ENDIAN) || format.pointerSize() != 8) {
            throw new UnsupportedException(peer + " is not a 64-bit little-endian machine");
        }
        if (size < 1 || size > LARGEST_STRUCT || formats.size() == MOST_FORMATS) {
            throw bad("too many formats, or one that is too large");
        }
        formats.put(
                FormatId.read(collected, 16),
                new Described(format, MessageType.named(format.top().name()), MessageType.bodyOffset(format)));
        expect(Part.HEADER, Frames.HEADER);
    }

    private void decodeRecordId() {
        Described layout = formats.get(FormatId.read(header, 0));
        if (layout == null) {
            throw bad("a message without its format");
        }
        described = layout;
        int fields = layout.bodyOffset + layout.format.top().size();
        if (recordLength < fields) {
            throw bad("a message that is shorter than its fields");
        }
        if (layout.type == MessageType.READ_REPLY) {
            collect(Part.REPLY_FIELDS, fields);
        } else if (recordLength <= listener.messageLimit()) {
            collect(Part.MESSAGE, recordLength);
        } else {
            throw bad("a message of %s bytes, past the limit of %s".formatted(recordLength, listener.messageLimit()));
        }
        collected.put(header.flip());
    }

    private ReceivedStruct fields() {
        Described layout = Objects.requireNonNull(described);
        ByteBuffer body = collected
                .slice(layout.bodyOffset, collected.limit() - layout.bodyOffset)
                .order(ByteOrder.LITTLE_ENDIAN);
        return new ReceivedStruct(layout.format, new MetadataBytes(body, peer, 0), layout.format.top(), 0);
    }

    private void decodeMessage() {
        MessageType type = Objects.requireNonNull(described).type;
        ReceivedStruct message = fields();
        expect(Part.HEADER, Frames.HEADER);
        if (type != null) {
            listener.onMessage(type, message);
        }
    }

    private void decodeReplyFields() {
        ReceivedStruct reply = fields();
        int length = recordLength - collected.limit();
        if (reply.integer("DataLength") != length || (length > 0 && reply.pointer("Data") != reply.size())) {
            throw reply.damaged("its data is not the rest of the frame");
        }
        collected = listener.replyBuffer(reply, length);
        part = Part.REPLY_DATA;
    }

    private DamagedException bad(String what) {
        return new DamagedException(peer + " sent " + what);
    }
}
