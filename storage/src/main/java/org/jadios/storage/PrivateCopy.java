package org.jadios.storage;

import java.nio.ByteBuffer;
import java.util.Objects;

/** Replaces a file by a copy of itself, so that hard links to it and others' open descriptors no longer reach it. */
public final class PrivateCopy {
    private PrivateCopy() {}

    /**
     * Replaces the file in one durable step, and keeps its permissions.
     *
     * @param scratch an unused name in the same folder
     */
    public static void replace(StoragePath file, StoragePath scratch) {
        ByteBuffer piece = BufferPool.take();
        try {
            scratch.delete();
            try (InputFile in = file.openInput();
                    OutputFile out = scratch.openOutput()) {
                scratch.copyPermissionsFrom(file);
                for (long at = 0, size = in.size(); at < size; at += BufferPool.PIECE) {
                    in.read(at, piece.clear().limit(BufferPool.PIECE));
                    out.write(at, piece.flip());
                }
                out.sync();
            }
            scratch.renameTo(file);
            Objects.requireNonNull(file.parent()).syncFolder();
        } finally {
            BufferPool.give(piece);
            scratch.delete();
        }
    }
}
