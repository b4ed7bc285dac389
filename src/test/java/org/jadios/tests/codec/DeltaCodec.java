package org.jadios.tests.codec;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.jadios.codec.BlockDescription;
import org.jadios.codec.Encoder;
import org.jadios.codec.EncodingCodec;
import org.jadios.codec.Operation;
import org.jadios.codec.Payload;
import org.jadios.parameter.ConfigEntry;
import org.jadios.parameter.OperationEntry;
import org.jadios.storage.BlockSource;
import org.jadios.storage.StoredBytes;
import org.jadios.storage.Workers;

/**
 * A codec that the library knows nothing about: only the tests' {@code META-INF/services} names it. It subtracts from
 * each byte the same byte of the element {@code lag} places earlier, and deflates the result. The payload is the common
 * header, a u8 lag and a zlib stream.
 */
public final class DeltaCodec implements EncodingCodec {
    private static final int ID = 200;
    private static final int ELEMENTS_PER_PIECE = 4096;

    @Override
    public String name() {
        return "delta";
    }

    @Override
    public List<String> aliases() {
        return List.of("differences");
    }

    @Override
    public int operatorId() {
        return ID;
    }

    @Override
    public List<String> parameterNames() {
        return List.of("lag");
    }

    @Override
    public Encoder encoder(OperationEntry operation, Consumer<String> warnings) {
        int lag = 1;
        for (ConfigEntry given : operation.parameters()) {
            lag = given.integer(1, 100);
        }
        return new DeltaEncoder(lag);
    }

    @Override
    public StoredBytes open(Payload payload, BlockDescription block) {
        int distance = payload.fetch(COMMON_HEADER, 1).get() * block.elementSize();
        long size = block.plainSize();
        return payload.decodeWhole(size, block.order(), into -> {
            byte[] piece = new byte[ELEMENTS_PER_PIECE * block.elementSize()];
            try (DataInputStream in =
                    new DataInputStream(new InflaterInputStream(payload.from(COMMON_HEADER + 1).stream()))) {
                for (long at = 0; at < size; at += piece.length) {
                    int length = (int) Math.min(piece.length, size - at);
                    in.readFully(piece, 0, length);
                    for (int i = distance; i < length; i++) {
                        piece[i] += piece[i - distance];
                    }
                    into.fill(at, length, new ByteArrayInputStream(piece));
                }
            }
        });
    }

    private record DeltaEncoder(int lag) implements Encoder {
        @Override
        public Operation describe() {
            return new Operation("delta", Map.of("lag", Integer.toString(lag)));
        }

        @Override
        public boolean encode(BlockSource plain, BlockDescription block, Workers workers, Consumer<ByteBuffer> out) {
            if (block.plainSize() != plain.size()) {
                throw new AssertionError("The engine describes " + plain.size() + " bytes as " + block.plainSize());
            }
            out.accept(ByteBuffer.wrap(new byte[] {(byte) ID, 1, 0, 0, (byte) lag}));
            int distance = lag * block.elementSize();
            byte[] piece = new byte[ELEMENTS_PER_PIECE * block.elementSize()];
            try (OutputStream stream = new DeflaterOutputStream(streamTo(out))) {
                for (long at = 0; at < plain.size(); at += piece.length) {
                    int length = (int) Math.min(piece.length, plain.size() - at);
                    plain.read(at, ByteBuffer.wrap(piece, 0, length).order(ByteOrder.LITTLE_ENDIAN));
                    for (int i = length - 1; i >= distance; i--) {
                        piece[i] -= piece[i - distance];
                    }
                    stream.write(piece, 0, length);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return true;
        }

        private static OutputStream streamTo(Consumer<ByteBuffer> out) {
            return new OutputStream() {
                @Override
                public void write(int value) {
                    write(new byte[] {(byte) value}, 0, 1);
                }

                @Override
                public void write(byte[] bytes, int offset, int length) {
                    out.accept(ByteBuffer.wrap(bytes, offset, length));
                }
            };
        }
    }
}
