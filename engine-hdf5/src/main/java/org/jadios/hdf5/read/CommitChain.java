package org.jadios.hdf5.read;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;
import org.jadios.core.kernel.ElementArray;
import org.jadios.hdf5.layout.CommitRecord;
import org.jadios.hdf5.parse.Hdf5File;
import org.jadios.storage.BufferPool;
import org.jspecify.annotations.Nullable;

/** Finds the commits that jadios made to an HDF5 file by their {@link CommitRecord}s, and checks their metadata. */
final class CommitChain {
    private final Hdf5File file;

    CommitChain(Hdf5File file) {
        this.file = file;
    }

    /** Returns the record at an address, or null if there is none or the file ends within its commit. */
    @Nullable
    CommitRecord recordAt(long address) {
        ByteBuffer bytes = file.readUpTo(address, ElementArray.littleEndian(new byte[CommitRecord.BYTES]));
        CommitRecord commit = CommitRecord.decode(bytes, 0, address);
        return commit != null && commit.end() <= file.size() ? commit : null;
    }

    /** Returns the commits from an address up to the file's recorded end, or up to the first whose metadata is not whole. */
    List<CommitRecord> wholeFrom(long address) {
        List<CommitRecord> commits = new ArrayList<>();
        for (long next = address; next < file.recordedSize(); ) {
            CommitRecord commit = recordAt(next);
            if (commit == null || commit.end() > file.recordedSize() || !hasWholeMetadata(commit)) {
                break;
            }
            commits.add(commit);
            next = commit.end();
        }
        return commits;
    }

    /** Searches backwards for a commit with whole metadata that starts before an address. Returns null if there is none. */
    @Nullable
    CommitRecord lastWholeBefore(long address) {
        ByteBuffer piece = BufferPool.take();
        try {
            for (long end = (Math.min(address, file.size()) + 7) & -8; end > 0; end -= BufferPool.PIECE) {
                long start = Math.max(0, end - BufferPool.PIECE);
                file.readUpTo(start, piece.clear().limit((int) (end - start) + CommitRecord.BYTES));
                for (int at = (int) (end - start) - 8; at >= 0; at -= 8) {
                    CommitRecord commit = CommitRecord.decode(piece, at, start + at);
                    if (commit != null && commit.end() <= file.size() && hasWholeMetadata(commit)) {
                        return commit;
                    }
                }
            }
            return null;
        } finally {
            BufferPool.give(piece);
        }
    }

    private boolean hasWholeMetadata(CommitRecord commit) {
        CRC32C checksum = new CRC32C();
        ByteBuffer piece = BufferPool.take();
        try {
            for (long at = commit.metadataStart(); at < commit.end(); at += BufferPool.PIECE) {
                checksum.update(file.readUpTo(at, piece.clear().limit((int)
                        Math.min(BufferPool.PIECE, commit.end() - at))));
            }
        } finally {
            BufferPool.give(piece);
        }
        return (int) checksum.getValue() == commit.metadataChecksum();
    }
}
