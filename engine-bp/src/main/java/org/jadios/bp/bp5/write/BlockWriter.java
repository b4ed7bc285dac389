package org.jadios.bp.bp5.write;

import java.nio.ByteBuffer;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jadios.aggregation.ReservableSpace;
import org.jadios.bp.bp5.record.PageChecksums;
import org.jadios.codec.BlockDescription;
import org.jadios.codec.Encoder;
import org.jadios.core.kernel.ElementArray;
import org.jadios.storage.BlockSource;
import org.jadios.storage.BufferPool;
import org.jadios.storage.ByteBuilder;
import org.jadios.storage.ByteTarget;
import org.jadios.storage.Workers;
import org.jspecify.annotations.Nullable;

/**
 * Writes one block of an array to a BP5 data file, plain or compressed, followed by its page checksums. It works piece by
 * piece, so that copying, min/max and checksums all happen while the bytes are in the processor's cache.
 *
 * @param checksums null if checksums are switched off
 */
public record BlockWriter(@Nullable PageChecksums checksums, Workers workers) {
    /** The checksums of this much data are collected, and then written at once. */
    private static final long SPAN = 512L * BufferPool.PIECE;

    /** Returns the bytes that a block takes in the subfile. */
    public long footprint(long size) {
        return checksums == null ? size : size + PageChecksums.sizeFor(size);
    }

    /** Appends a block and its checksums to a buffer that has room for them. */
    void pack(BlockSource data, ByteBuffer into) {
        int start = into.position();
        int end = start + (int) data.size();
        data.read(0, into.limit(end));
        if (checksums != null) {
            checksums.append(into.position(start));
        }
    }

    /** Writes a plain block that is not empty, and its checksums. */
    public void write(BlockSource data, ByteTarget target, long position) {
        long size = data.size();
        if (size <= BufferPool.PIECE) {
            ByteBuffer buffer = BufferPool.take();
            try {
                pack(data, buffer);
                target.write(position, buffer.flip());
            } finally {
                BufferPool.give(buffer);
            }
            return;
        }
        ByteBuffer collected = ElementArray.littleEndian(
                new byte[checksums == null ? 0 : (int) PageChecksums.sizeFor(Math.min(size, SPAN))]);
        for (long start = 0; start < size; start += SPAN) {
            long length = Math.min(SPAN, size - start);
            Span span = new Span(data, start, length, target, position, collected);
            (data.concurrent() ? workers : Workers.NONE).forEach(span.pieceCount(), span);
            if (checksums != null) {
                target.write(position + size + PageChecksums.sizeFor(start), collected.slice(0, (int)
                        PageChecksums.sizeFor(length)));
            }
        }
    }

    /** Writes the pieces of a part of a block, on any thread, and collects their checksums. */
    private final class Span implements LongConsumer {
        private final BlockSource data;
        private final long start;
        private final long length;
        private final ByteTarget target;
        private final long position;
        private final ByteBuffer collected;

        /** By how many bytes the first piece is short, so that the page cache can take each of the others as one large page. */
        private final long lead;

        Span(BlockSource data, long start, long length, ByteTarget target, long position, ByteBuffer collected) {
            this.data = data;
            this.start = start;
            this.length = length;
            this.target = target;
            this.position = position;
            this.collected = collected;
            lead = position % PageChecksums.PAGE == 0 ? position % BufferPool.PIECE : 0;
        }

        long pieceCount() {
            return (lead + length - 1) / BufferPool.PIECE + 1;
        }

        @Override
        public void accept(long number) {
            long from = Math.max(0, number * BufferPool.PIECE - lead);
            long to = Math.min(length, (number + 1) * BufferPool.PIECE - lead);
            ByteBuffer piece = BufferPool.take();
            try {
                data.read(start + from, piece.limit((int) (to - from)));
                if (checksums != null) {
                    checksums.compute((start + from) / PageChecksums.PAGE, piece.flip(), collected, (int)
                            PageChecksums.sizeFor(from));
                }
                target.write(position + start + from, piece.flip());
            } finally {
                BufferPool.give(piece);
            }
        }
    }

    /** Compresses a block into a space whose reservations adjoin, from its present end on, and returns the payload's size. */
    public long compress(BlockSource data, BlockDescription block, Encoder encoder, ReservableSpace space) {
        ByteBuffer piece = BufferPool.take();
        try {
            Payload payload = new Payload(space, piece);
            encoder.encode(data, block, workers, payload);
            return payload.finish();
        } finally {
            BufferPool.give(piece);
        }
    }

    /** Takes stored bytes in parts of any size, and writes them in pieces of whole pages. */
    private final class Payload implements Consumer<ByteBuffer> {
        private final ReservableSpace space;
        private final ByteBuffer piece;
        private final byte[] ofPiece = new byte[(int) PageChecksums.sizeFor(BufferPool.PIECE)];
        private final ByteBuilder collected = new ByteBuilder();
        private long size;

        Payload(ReservableSpace space, ByteBuffer piece) {
            this.space = space;
            this.piece = piece;
            piece.limit(BufferPool.PIECE);
        }

        @Override
        public void accept(ByteBuffer bytes) {
            while (bytes.hasRemaining()) {
                int length = Math.min(bytes.remaining(), piece.remaining());
                piece.put(piece.position(), bytes, bytes.position(), length).position(piece.position() + length);
                bytes.position(bytes.position() + length);
                if (!piece.hasRemaining()) {
                    flush();
                }
            }
        }

        private void flush() {
            int length = piece.position();
            if (checksums != null) {
                checksums.compute(size / PageChecksums.PAGE, piece.flip(), ElementArray.littleEndian(ofPiece), 0);
                collected.put(ofPiece, (int) PageChecksums.sizeFor(length));
            }
            append(piece.flip());
            piece.clear().limit(BufferPool.PIECE);
            size += length;
        }

        long finish() {
            flush();
            append(collected.view());
            return size;
        }

        private void append(ByteBuffer bytes) {
            if (bytes.hasRemaining()) {
                space.write(space.reserve(bytes.remaining(), 1), bytes);
            }
        }
    }
}
