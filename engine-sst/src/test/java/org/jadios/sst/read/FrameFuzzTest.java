package org.jadios.sst.read;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.jadios.Adios;
import org.jadios.AdiosException;
import org.jadios.AdiosIO;
import org.jadios.DataType;
import org.jadios.Shape;
import org.jadios.StepStatus;
import org.jadios.WriteEngine;
import org.jadios.bp.bp5.record.FfsFormat;
import org.jadios.bp.bp5.record.FormatId;
import org.jadios.bp.bp5.record.MetadataBytes;
import org.jadios.bp.bp5.record.StepMetadata;
import org.jadios.bp.bp5.record.StreamedSteps;
import org.jadios.core.engine.BlockLayout;
import org.jadios.core.engine.StoredStep;
import org.jadios.core.engine.VariableSpec;
import org.jadios.sst.wire.ControlMessages;
import org.jadios.sst.wire.FrameDecoder;
import org.jadios.sst.wire.Frames;
import org.jadios.sst.wire.InlineData;
import org.jadios.sst.wire.MessageType;
import org.jadios.sst.wire.NodeAddress;
import org.jadios.sst.wire.OutgoingMessage;
import org.jadios.sst.wire.ReadRequest;
import org.jadios.sst.wire.ReceivedStruct;
import org.jadios.sst.wire.RecordFormat;
import org.jadios.sst.wire.StepAnnouncement;
import org.jadios.sst.wire.WriterResponse;
import org.jadios.storage.ByteBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Damages a connection's bytes at random, and feeds them to the decoder in random parts. All that it passes on is decoded as
 * a reader or writer would, down to BP5's records. Only the library's own exceptions may come out.
 */
@Timeout(600)
class FrameFuzzTest {
    private static final int ROUNDS =
            Integer.getInteger("jadios.fuzz.rounds", Boolean.getBoolean("thorough") ? 1_000_000 : 10_000);
    private static final long[] EDGES = {
        0,
        1,
        2,
        7,
        8,
        16,
        24,
        40,
        56,
        255,
        65_536,
        1 << 24,
        Integer.MAX_VALUE,
        1L << 31,
        1L << 32,
        1L << 61,
        Long.MAX_VALUE,
        Long.MIN_VALUE,
        -2,
        -1
    };

    /** Decodes everything, and counts what it has seen. */
    private static final class Receiver implements FrameDecoder.Listener {
        final StepInbox inbox = new StepInbox(false);
        int messages;
        int blocks;

        @Override
        public void onHandshake(int nodeId) {}

        @Override
        public long messageLimit() {
            return 1 << 16;
        }

        @Override
        public void onMessage(MessageType type, ReceivedStruct message) {
            messages++;
            switch (type) {
                case QUERY -> ControlMessages.queryResponse(message);
                case QUERY_RESPONSE -> message.text("writer_data_plane");
                case READER_REGISTER -> ControlMessages.readerHandle(message);
                case WRITER_RESPONSE ->
                    WriterResponse.decode(message).ranks().forEach(rank -> NodeAddress.parse(rank.contact()));
                case READ_REQUEST -> ReadRequest.decode(message);
                case STEP_METADATA -> decodeStep(StepAnnouncement.decode(message, 1));
                default -> message.integer("WSR_Stream");
            }
        }

        private void decodeStep(StepAnnouncement announced) {
            inbox.add(announced);
            if (inbox.await(Duration.ZERO) == StepStatus.OK) {
                List<MetadataBytes> records = inbox.take().records();
                records.forEach(InlineData::find);
                StoredStep step =
                        new SstStep(0, new StreamedSteps(1, false).decode(0, records, inbox.formats()), records);
                for (VariableSpec<?> variable : step.variables()) {
                    blocks += BlockLayout.of(step.variable(variable.name())).size();
                }
            }
        }

        @Override
        public ByteBuffer replyBuffer(ReceivedStruct reply, long length) {
            if (length != 8) {
                throw reply.damaged("it answers no request");
            }
            return ByteBuffer.allocate(8);
        }

        @Override
        public void onReply() {
            messages++;
        }
    }

    @Test
    void damageIsRefusedCleanly(@TempDir Path folder) throws IOException {
        byte[] sound = conversation(folder);
        Random random = new Random(Long.getLong("jadios.fuzz.seed", 1));
        Receiver whole = feed(sound, random);
        assertThat(List.of(whole.messages, whole.blocks)).containsExactly(8, 3);

        int refused = 0;
        for (int round = 0; round < ROUNDS; round++) {
            byte[] mutant = sound.clone();
            for (int left = 1 + random.nextInt(3); left > 0; left--) {
                damage(ByteBuffer.wrap(mutant).order(ByteOrder.LITTLE_ENDIAN), random);
            }
            try {
                feed(mutant, random);
            } catch (AdiosException e) {
                assertThat(e.getCause() instanceof Error)
                        .as("round %s: %s", round, e)
                        .isFalse();
                refused++;
            } catch (RuntimeException e) {
                throw new AssertionError("Round " + round, e);
            }
        }
        assertThat(refused).isBetween(ROUNDS / 10, ROUNDS * 9 / 10);
    }

    private static void damage(ByteBuffer bytes, Random random) {
        int at = random.nextInt(bytes.limit() - 8);
        long edge = random.nextBoolean() ? EDGES[random.nextInt(EDGES.length)] : 8L * random.nextInt(100);
        switch (random.nextInt(4)) {
            case 0 -> bytes.put(at, (byte) (bytes.get(at) ^ 1 << random.nextInt(8)));
            case 1 -> bytes.put(at, (byte) random.nextInt(256));
            case 2 -> bytes.putInt(at, (int) edge);
            default -> bytes.putLong(at, edge);
        }
    }

    private static Receiver feed(byte[] bytes, Random random) {
        Receiver receiver = new Receiver();
        FrameDecoder decoder = new FrameDecoder("the fuzzer", true, receiver);
        for (int at = 0, length; at < bytes.length; at += length) {
            length = Math.min(bytes.length - at, 1 + random.nextInt(random.nextBoolean() ? 9 : 2000));
            decoder.feed(ByteBuffer.wrap(bytes, at, length));
        }
        return receiver;
    }

    /** Returns messages of both directions, with a step whose records the BP5 engine has written. */
    private static byte[] conversation(Path folder) throws IOException {
        String contact = NodeAddress.contactString(new InetSocketAddress(InetAddress.getLoopbackAddress(), 1), 2);
        ReadRequest request = new ReadRequest(0, 0, 8, 1, 2, 0, 3);
        OutgoingMessage response = new OutgoingMessage(MessageType.QUERY_RESPONSE);
        ByteBuilder out = new ByteBuilder().put(Frames.greeting(1));
        for (OutgoingMessage message : List.of(
                ControlMessages.query(1),
                response,
                ControlMessages.register(1, 2, List.of(contact, contact)),
                new WriterResponse(1, List.of(new WriterResponse.Rank(contact, 2)), true, true, true, false).encode(0),
                step(folder.resolve("sample.bp")).encode(2),
                ControlMessages.release(1, 0),
                request.encode(),
                request.replyHeader())) {
            out.put(Frames.format(message.type().recordFormat())).put(message.frame());
        }
        return out.putLong(0).toArray();
    }

    private static StepAnnouncement step(Path dataset) throws IOException {
        AdiosIO io = Adios.create().declareIO("sample");
        io.defineAttribute("unit", "K");
        io.defineAttribute("dt", DataType.FLOAT64, 0.5);
        try (WriteEngine out = io.openWriter(dataset)) {
            out.beginStep();
            out.put(io.defineVariable("field", DataType.FLOAT64, Shape.global(2, 2)), new double[4]);
            out.put(io.defineVariable("rows", DataType.INT32, Shape.joinedRows()), new int[3]);
            out.put(io.defineValue("name", DataType.STRING), "run");
            out.endStep();
        }
        ByteBuffer stored =
                ByteBuffer.wrap(Files.readAllBytes(dataset.resolve("mmd.0"))).order(ByteOrder.LITTLE_ENDIAN);
        List<RecordFormat> formats = new ArrayList<>();
        while (stored.hasRemaining()) {
            FormatId id = FormatId.read(stored, stored.position() + 16);
            byte[] entry = new byte[FfsFormat.ENTRY_PREFIX + (int) stored.getLong(stored.position() + 8)];
            stored.get(entry);
            formats.add(RecordFormat.of(new FfsFormat.Entry(id, entry)));
        }
        ByteBuffer block =
                ByteBuffer.wrap(Files.readAllBytes(dataset.resolve("md.0"))).order(ByteOrder.LITTLE_ENDIAN);
        StepMetadata records = StepMetadata.decode(new MetadataBytes(block, "md.0", 0), 1);
        byte[] withData = InlineData.append(records.variables().get(0).buffer(), ByteBuffer.allocate(44));
        return new StepAnnouncement(
                0, formats, List.of(new MetadataBytes(ByteBuffer.wrap(withData), "", 0)), records.attributes());
    }
}
