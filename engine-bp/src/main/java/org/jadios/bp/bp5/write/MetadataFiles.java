package org.jadios.bp.bp5.write;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jadios.bp.bp5.layout.Bp5Folder;
import org.jadios.bp.bp5.record.IndexHeader;
import org.jadios.storage.OutputFile;
import org.jadios.storage.StoragePath;

/**
 * BP5's three metadata files ({@code mmd.0}, {@code md.0} and {@code md.idx}), open for appending steps. A step counts as
 * stored only once {@link #append} has returned.
 */
final class MetadataFiles implements AutoCloseable {
    private final List<OutputFile> opened = new ArrayList<>();
    private final OutputFile formats;
    private final OutputFile metadata;
    private final OutputFile index;
    private MetadataFileLengths ends;

    /** Opens or creates the files. The index comes last, since it is what makes a reader take the folder for a dataset. */
    MetadataFiles(Bp5Folder folder, MetadataFileLengths ends) {
        this.ends = ends;
        try {
            formats = open(folder.formats());
            metadata = open(folder.metadata());
            index = open(folder.index());
        } catch (RuntimeException e) {
            opened.forEach(OutputFile::close);
            throw e;
        }
    }

    private OutputFile open(StoragePath file) {
        opened.add(file.openOutput());
        return opened.get(opened.size() - 1);
    }

    MetadataFileLengths ends() {
        return ends;
    }

    /** Writes the header of an index that has none. */
    void writeHeader(IndexHeader header) {
        index.write(0, header.bytes());
        ends = new MetadataFileLengths(0, IndexHeader.SIZE, 0, 0);
    }

    /** Marks the dataset as open, or as closed. */
    void mark(boolean active) {
        index.write(IndexHeader.ACTIVE, ByteBuffer.wrap(new byte[] {(byte) (active ? 1 : 0)}));
    }

    /** Removes all that follows the whole steps: from the index first, so that no step outlives its metadata. */
    void truncate(boolean durably) {
        index.truncate(ends.index());
        if (durably) {
            index.sync();
        }
        metadata.truncate(ends.metadata());
        formats.truncate(ends.formats());
    }

    /**
     * Marks the dataset as open, and truncates it to the steps that stay. While {@code md.0} has more steps than the index, the
     * header says why, or a crash would leave what looks like a truncated index.
     */
    void reopen(boolean durably) {
        boolean drops = metadata.size() > ends.metadata();
        index.write(IndexHeader.ACTIVE, ByteBuffer.wrap(new byte[] {drops ? IndexHeader.CUTTING_BACK : 1}));
        if (drops && durably) {
            index.sync();
        }
        truncate(durably);
        if (drops) {
            if (durably) {
                metadata.sync();
            }
            mark(true);
        }
    }

    /** Appends a step. The one write of its index records commits it: before that a reader sees nothing of it. */
    void append(ByteBuffer newFormats, ByteBuffer block, ByteBuffer records, boolean durably) {
        MetadataFileLengths after = ends.after(newFormats, block, records);
        formats.write(ends.formats(), newFormats);
        if (durably && after.formats() > ends.formats()) {
            formats.sync();
        }
        metadata.write(ends.metadata(), block);
        if (durably) {
            metadata.sync();
        }
        index.write(ends.index(), records);
        if (durably) {
            index.sync();
        }
        ends = after;
    }

    /** Makes all three files durable, the index last. */
    void sync() {
        for (OutputFile file : opened) {
            file.sync();
        }
    }

    /** Removes what a failed step left, and marks the dataset as closed. */
    void finish(boolean durably) {
        truncate(false);
        if (durably) {
            sync();
        }
        mark(false);
        if (durably) {
            index.sync();
        }
    }

    @Override
    public void close() {
        // A network file system sends a file when it is closed, and the index must not arrive first.
        try (index;
                metadata) {
            formats.close();
        }
    }
}
