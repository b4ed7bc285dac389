package org.jadios.bp.bp5.read;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jadios.AdiosException;
import org.jadios.NotFoundException;
import org.jadios.storage.ForwardingPath;
import org.jadios.storage.InputFile;
import org.jadios.storage.StoragePath;

/** A data file that ADIOS2 has cut into numbered objects, read as one. */
final class JoinedObjects extends ForwardingPath {
    private final S3Subfiles listing;

    /** The identities of the pieces that have been read. */
    private final Map<Integer, Object> identities = new ConcurrentHashMap<>();

    private volatile long[] ends = {};

    JoinedObjects(StoragePath whole, S3Subfiles listing) {
        super(whole);
        this.listing = listing;
    }

    @Override
    public Object identity() {
        return listing;
    }

    private long[] endsUpTo(long needed) {
        long[] known = ends;
        if (known.length == 0 || known[known.length - 1] < needed) {
            known = listing.endsOfPieces(name(), needed);
            ends = known;
        }
        if (known.length == 0) {
            throw new NotFoundException("there is neither " + this + " nor " + this + ".0");
        }
        return known;
    }

    private void readPiece(int number, long size, long position, ByteBuffer into) {
        StoragePath piece = resolveSibling(name() + "." + number);
        try (InputFile input = piece.openInput()) {
            input.read(position, into);
            Object identity = piece.identity();
            // Another size than the listing's would shift all later pieces.
            if (input.size() != size || !identity.equals(identities.computeIfAbsent(number, first -> identity))) {
                throw new AdiosException(piece + " was overwritten while it was being read");
            }
        }
    }

    @Override
    public InputFile openInput() {
        return new InputFile() {
            @Override
            public void read(long position, ByteBuffer into) {
                long[] known = endsUpTo(position + into.remaining());
                int found = Arrays.binarySearch(known, position);
                long at = position;
                for (int piece = found < 0 ? ~found : found + 1; piece < known.length && into.hasRemaining(); piece++) {
                    long start = piece == 0 ? 0 : known[piece - 1];
                    int length = (int) Math.min(into.remaining(), known[piece] - at);
                    readPiece(piece, known[piece] - start, at - start, into.slice(into.position(), length));
                    into.position(into.position() + length);
                    at += length;
                }
            }

            @Override
            public long size() {
                // As of the last listing. A read beyond that lists again.
                long[] known = endsUpTo(0);
                return known[known.length - 1];
            }

            @Override
            public boolean isOpen() {
                return true;
            }

            @Override
            public void close() {}
        };
    }
}
