package org.jadios.sst;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jadios.sst.TestStream.assertWaits;
import static org.jadios.sst.TestStream.inBackground;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.NotFoundException;
import org.jadios.Selection;
import org.jadios.StepStatus;
import org.jadios.StreamEngine;
import org.jadios.UsageException;
import org.jadios.bp.bp5.record.MetadataBytes;
import org.jadios.sst.net.ContactFile;
import org.jadios.sst.wire.ControlMessages;
import org.jadios.sst.wire.Frames;
import org.jadios.sst.wire.InlineData;
import org.jadios.sst.wire.MessageType;
import org.jadios.sst.wire.NodeAddress;
import org.jadios.sst.wire.OutgoingMessage;
import org.jadios.sst.wire.ReadRequest;
import org.jadios.sst.wire.StepAnnouncement;
import org.jadios.sst.wire.WriterResponse;
import org.jadios.storage.StoragePath;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Who can reach a stream, and what callers without the handle, wrong requests and stale files can do to it. */
@Timeout(60)
class SafeDefaultsTest {
    private TestStream stream;
    private ContactFile file;

    @BeforeEach
    void nameTheStream(@TempDir Path folder) {
        stream = new TestStream(folder);
        file = new ContactFile(StoragePath.of(stream.name()));
    }

    @Test
    void aWriterListensOnLoopbackAloneAndOnlyItsOwnerLearnsTheHandle() throws IOException {
        stream.open();
        ContactFile.Contact contact = file.read();
        assertThat(contact.address().host()).isEqualTo("127.0.0.1");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(stream.contactFile())))
                .isEqualTo("rw-------");
        if (Files.exists(Path.of("/proc/net/tcp"))) {
            assertThat(Files.readAllLines(Path.of("/proc/net/tcp")))
                    .anyMatch(line -> line.contains(" 0100007F:%04X 00000000:0000 0A "
                            .formatted(contact.address().port())));
        }
        stream.close().join();
        stream.open("NetworkInterface=127.0.0.1");
        assertThat(file.read().handle()).isNotEqualTo(contact.handle());
        stream.close().join();
        assertThatThrownBy(() -> stream.open("NetworkInterface=0.0.0.0"))
                .hasMessageContainingAll("NetworkInterface", "(127.0.0.1)");
    }

    @Test
    void aCallerWithoutTheHandleGetsNothingAndDisturbsNoOne() throws IOException {
        CompletableFuture<TestStream> opened = inBackground(() -> stream.open("RendezvousReaderCount=2"));
        StreamEngine in = stream.reader();
        ContactFile.Contact contact = file.read();
        tryEverythingWithoutAHandle(contact);
        assertWaits(opened);
        stream.reader().close();

        opened.join().write(2);
        tryEverythingWithoutAHandle(contact);
        assertThat(stream.finish(in)).containsExactly(0L, 1L);
    }

    private static void tryEverythingWithoutAHandle(ContactFile.Contact contact) throws IOException {
        long guess = contact.handle() + 1;
        for (OutgoingMessage message : List.of(
                ControlMessages.query(guess),
                ControlMessages.register(guess, 0, List.of("")),
                ControlMessages.release(guess, 0),
                ControlMessages.toWriter(MessageType.READER_ACTIVATE, 0),
                ControlMessages.toWriter(MessageType.READER_CLOSE, 0),
                ControlMessages.writerClose(0, 0),
                new ReadRequest(0, 0, 4, guess, 0, 0, 0).encode(),
                new ReadRequest(0, 0, 4, 0, 0, 0, 0).replyHeader())) {
            try (RawPeer stranger = RawPeer.connect(contact.address())) {
                stranger.send(message).assertDropped();
            }
        }
        try (RawPeer stranger = RawPeer.connect(contact.address())) {
            stranger.send(Frames.format(MessageType.QUERY.recordFormat()));
            stranger.send(ControlMessages.query(guess).frame().putInt(4, 2000));
            stranger.assertDropped();
        }
    }

    @Test
    void aSilentCallerIsDroppedInTime() throws IOException {
        stream.open("PeerTimeoutSecs=0.2");
        try (RawPeer stranger = RawPeer.connect(file.read().address())) {
            stranger.assertDropped();
        }
        stream.close().join();
    }

    @Tag("slow")
    @Test
    void moreSilentCallersThanTheLimitKeepNoReaderOut() throws IOException {
        stream.open();
        List<RawPeer> crowd = new ArrayList<>();
        try {
            while (crowd.size() < 200) {
                crowd.add(RawPeer.connect(file.read().address()));
            }
            StreamEngine in = stream.reader();
            // It has made room for the others, long before its ten seconds were up.
            crowd.get(0).socket.setSoTimeout(1000);
            crowd.get(0).assertDropped();
            assertThat(stream.write(1).finish(in)).containsExactly(0L);
        } finally {
            for (RawPeer stranger : crowd) {
                stranger.close();
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "0, 0, 13",
        "0, 9, 4",
        "0, -1, 4",
        "0, 4, -1",
        "0, 8, 9223372036854775807",
        "0, 9223372036854775807, 8",
        "1, 0, 4"
    })
    void aRequestOutsideTheDataEndsThatReaderAlone(long step, long offset, long length) throws IOException {
        StreamEngine in = stream.withLength(3).open().reader();
        try (RawPeer faulty = RawPeer.connect(file.read().address())) {
            WriterResponse writer = faulty.join(file.read().handle());
            stream.write(1);
            faulty.await(MessageType.STEP_METADATA);
            faulty.send(new ReadRequest(
                                    step, offset, length, writer.ranks().get(0).dataHandle(), 5, 0, 1)
                            .encode())
                    .assertDropped();
        }
        assertThat(stream.finish(in)).containsExactly(0L);
    }

    @Test
    void aReaderThatNeverAnswersIsLeftBehind() throws IOException {
        stream.open("QueueLimit=1", "PeerTimeoutSecs=0.3");
        try (RawPeer frozen = RawPeer.connect(file.read().address())) {
            frozen.join(file.read().handle());
            long start = System.nanoTime();
            stream.write(3).close().join();
            assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(200));
        }
    }

    @ParameterizedTest
    @CsvSource({"1024, true", "1025, false"})
    void onlyATinyStepComesWithItsMetadata(int length, boolean inline) throws IOException {
        stream.withLength(length).open();
        try (RawPeer reader = RawPeer.connect(file.read().address())) {
            WriterResponse writer = reader.join(file.read().handle());
            stream.write(1);
            MetadataBytes record = StepAnnouncement.decode(reader.await(MessageType.STEP_METADATA), 1)
                    .variables()
                    .get(0);
            assertThat(InlineData.find(record) != null).isEqualTo(inline);
            StreamEngine in = stream.reader();
            reader.send(ControlMessages.toWriter(MessageType.READER_CLOSE, writer.controlHandle()));
            assertThat(stream.finish(in)).containsExactly(0L);
        }
    }

    @Test
    void aStaleContactFileIsWaitedPast() throws IOException {
        stream.open();
        byte[] stale = Files.readAllBytes(stream.contactFile());
        assertThatThrownBy(() -> TestStream.io().openWriter(stream.name())).hasMessageContaining("another writer");
        stream.close().join();
        Files.write(stream.contactFile(), stale);
        assertThatThrownBy(() -> stream.reader("OpenTimeoutSecs=0.05"))
                .isInstanceOf(NotFoundException.class)
                .hasMessageContainingAll("OpenTimeoutSecs", "does not answer");

        CompletableFuture<StreamEngine> reader = inBackground(stream::reader);
        assertWaits(reader);
        assertThat(stream.open("RendezvousReaderCount=1").write(1).finish(reader.join()))
                .containsExactly(0L);
    }

    @Test
    void anotherProgramOnTheOldPortIsNotGivenTheHandle() throws IOException {
        try (ServerSocket other = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            file.write(42, NodeAddress.contactString((InetSocketAddress) other.getLocalSocketAddress(), 7));
            CompletableFuture<StreamEngine> reader = inBackground(() -> stream.reader("OpenTimeoutSecs=0"));
            try (RawPeer impostor = new RawPeer(other.accept(), true, 8)) {
                impostor.assertDropped();
            }
            assertThatThrownBy(reader::join).hasMessageContaining("another program listens there");
        }
    }

    /** ADIOS2 does this to a reader that comes after its last step, if the process has another stream open. */
    @Test
    void aWriterThatClosesWithoutAdmittingTheReaderIsWaitedPast() throws IOException {
        try (ServerSocket port = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            file.write(42, NodeAddress.contactString((InetSocketAddress) port.getLocalSocketAddress(), 7));
            CompletableFuture<StreamEngine> reader = inBackground(() -> stream.reader("OpenTimeoutSecs=0"));
            try (RawPeer writer = new RawPeer(port.accept(), true, 7)) {
                writer.send(ControlMessages.queryResponse(writer.await(MessageType.QUERY)))
                        .await(MessageType.READER_REGISTER);
                file.delete(42);
                writer.assertDropped();
            }
            assertThatThrownBy(reader::join).hasMessageContaining("without admitting this reader");
        }
    }

    /** Such a connection is all that is left of a frozen reader's other ranks, and its reply holds a step in memory. */
    @Test
    void aReplyThatIsNeverTakenIsGivenUp() throws IOException, InterruptedException {
        int bytes = 40_000_000;
        stream.withLength(bytes / Integer.BYTES).open("PeerTimeoutSecs=0.5", "ReserveQueueLimit=1");
        stream.write(1);
        try (RawPeer control = RawPeer.connect(file.read().address());
                RawPeer data = RawPeer.connect(file.read().address())) {
            WriterResponse writer = control.join(file.read().handle());
            control.send(ControlMessages.toWriter(MessageType.READER_CLOSE, writer.controlHandle()));
            data.send(new ReadRequest(0, 0, bytes, writer.ranks().get(0).dataHandle(), 0, 0, 0).encode());
            Thread.sleep(2000);
            assertThat(data.socket.getInputStream().transferTo(OutputStream.nullOutputStream()))
                    .isBetween(1000L, bytes - 1L);
        }
        stream.close().join();
    }

    @Test
    void aFileThatIsNoContactFileIsLeftAlone() throws IOException {
        Files.writeString(stream.contactFile(), "sea surface temperatures");
        assertThatThrownBy(stream::open).isInstanceOf(UsageException.class).hasMessageContaining("left as it is");
        assertThat(stream.contactFile()).hasContent("sea surface temperatures");
    }

    @Test
    void aReaderAsksOnlyForWhatItSelectsAndGivesUpOnAWriterThatIsSilent() throws IOException {
        stream.withLength(1_000_000).open();
        StepAnnouncement step;
        try (RawPeer listener = RawPeer.connect(file.read().address())) {
            WriterResponse writer = listener.join(file.read().handle());
            stream.write(1);
            step = StepAnnouncement.decode(listener.await(MessageType.STEP_METADATA), 1);
            listener.send(ControlMessages.toWriter(MessageType.READER_CLOSE, writer.controlHandle()));
        }
        stream.close().join();

        try (ServerSocket port = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            file.write(42, NodeAddress.contactString((InetSocketAddress) port.getLocalSocketAddress(), 7));
            CompletableFuture<StepStatus> reader = inBackground(() -> {
                try (StreamEngine in = stream.reader("PeerTimeoutSecs=1")) {
                    in.beginStep(TestStream.PATIENCE);
                    assertThatThrownBy(
                                    () -> in.get(in.variable("v", DataType.INT32), Selection.box(Box.of(500_000, 10))))
                            .hasMessageContainingAll("'v'", "step 0", "was lost", "PeerTimeoutSecs");
                    return in.beginStep(TestStream.PATIENCE);
                }
            });
            try (RawPeer writer = new RawPeer(port.accept(), true, 7)) {
                writer.send(ControlMessages.queryResponse(writer.await(MessageType.QUERY)))
                        .await(MessageType.READER_REGISTER);
                writer.send(new WriterResponse(1, List.of(new WriterResponse.Rank("", 2)), true, true, true, false)
                        .encode(0));
                ReadRequest request =
                        ReadRequest.decode(writer.send(step.encode(0)).await(MessageType.READ_REQUEST));
                assertThat(List.of(request.offset(), request.length())).containsExactly(2_000_000L, 40L);
                assertThat(reader.join()).isEqualTo(StepStatus.WRITER_DIED);
            }
        }
    }
}
