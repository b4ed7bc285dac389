package org.jadios.sst;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jadios.sst.wire.ControlMessages;
import org.jadios.sst.wire.FrameDecoder;
import org.jadios.sst.wire.Frames;
import org.jadios.sst.wire.MessageType;
import org.jadios.sst.wire.NodeAddress;
import org.jadios.sst.wire.OutgoingMessage;
import org.jadios.sst.wire.ReceivedStruct;
import org.jadios.sst.wire.WriterResponse;

/** A test's own end of an SST connection on loopback, which sends whatever it is told and answers nothing by itself. */
final class RawPeer implements AutoCloseable, FrameDecoder.Listener {
    final Socket socket;
    private final FrameDecoder decoder;
    private final Deque<Map.Entry<MessageType, ReceivedStruct>> received = new ArrayDeque<>();
    private final Set<MessageType> described = new HashSet<>();
    private long dataBytes;

    RawPeer(Socket socket, boolean accepted, int nodeId) throws IOException {
        this.socket = socket;
        socket.setSoTimeout(20_000);
        socket.setTcpNoDelay(true);
        decoder = new FrameDecoder("the peer", accepted, this);
        send(accepted ? Frames.answer(nodeId) : Frames.greeting(nodeId));
    }

    static RawPeer connect(NodeAddress address) throws IOException {
        return new RawPeer(new Socket(address.host(), address.port()), false, 1);
    }

    void send(ByteBuffer bytes) throws IOException {
        byte[] copy = new byte[bytes.remaining()];
        bytes.get(copy);
        socket.getOutputStream().write(copy);
    }

    RawPeer send(OutgoingMessage message) throws IOException {
        if (described.add(message.type())) {
            send(Frames.format(message.type().recordFormat()));
        }
        send(message.frame());
        return this;
    }

    /** Joins a stream as a reader. */
    WriterResponse join(long streamHandle) throws IOException {
        send(ControlMessages.query(streamHandle)).await(MessageType.QUERY_RESPONSE);
        send(ControlMessages.register(streamHandle, 5, List.of(NodeAddress.contactString(1))));
        WriterResponse writer = WriterResponse.decode(await(MessageType.WRITER_RESPONSE));
        send(ControlMessages.toWriter(MessageType.READER_ACTIVATE, writer.controlHandle()));
        return writer;
    }

    /** Returns the next message of a type, and drops those before it. */
    ReceivedStruct await(MessageType type) throws IOException {
        while (true) {
            if (received.isEmpty()) {
                assertThat(receive()).as("%s comes before the end", type).isTrue();
            } else if (received.getFirst().getKey() == type) {
                return received.remove().getValue();
            } else {
                received.remove();
            }
        }
    }

    private boolean receive() throws IOException {
        byte[] bytes = new byte[4096];
        int count;
        try {
            count = socket.getInputStream().read(bytes);
        } catch (SocketException reset) {
            return false;
        }
        decoder.feed(ByteBuffer.wrap(bytes, 0, Math.max(0, count)));
        return count >= 0;
    }

    /** Waits for the other side to close, and checks that it has sent no further message and no data at all. */
    void assertDropped() throws IOException {
        while (receive()) {
            assertThat(received).isEmpty();
        }
        assertThat(dataBytes).isZero();
    }

    @Override
    public void onHandshake(int nodeId) {}

    @Override
    public long messageLimit() {
        return 1 << 20;
    }

    @Override
    public void onMessage(MessageType type, ReceivedStruct message) {
        received.add(Map.entry(type, message));
    }

    @Override
    public ByteBuffer replyBuffer(ReceivedStruct reply, long length) {
        dataBytes += length;
        return ByteBuffer.allocate((int) length);
    }

    @Override
    public void onReply() {}

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
