package org.jadios.codec;

import java.nio.ByteBuffer;
import org.jadios.UnsupportedException;
import org.jadios.storage.StoredBytes;

/**
 * A codec that decodes the compressed blocks of BP datasets. ADIOS2 calls such a codec an operator.
 *
 * <p>A block's stored bytes are its payload. Since ADIOS2 2.8 every payload begins with a common header of four bytes:
 * the operator's id, the version of its layout, and two zeros. The rest is the codec's own.
 */
public interface OperatorCodec extends Codec {
    /** The size of the header that all payloads have in common. */
    int COMMON_HEADER = 4;

    /** Returns ADIOS2's number for the operator, from 0 to 255. */
    int operatorId();

    /** Returns the version of the payload's layout that this codec reads. A block of another version is refused. */
    default int payloadVersion() {
        return 1;
    }

    /**
     * Returns the block's decoded bytes. This call only reads headers; decode when the result is read, and only as much as
     * that read needs. A codec that cannot start in the middle uses {@link Payload#decodeWhole}. Check every stored length
     * before allocating memory for it.
     *
     * @param payload the whole payload, whose common header has been checked
     */
    StoredBytes open(Payload payload, BlockDescription block);

    /**
     * Like {@link #open}, for a BP3 or BP4 block from before ADIOS2 2.8, whose payload has no common header.
     *
     * @param metadata what the dataset's index holds for the operator, after the plain and stored sizes
     */
    default StoredBytes openHeaderless(Payload payload, ByteBuffer metadata, BlockDescription block) {
        throw new UnsupportedException(
                "The block is stored in a form of the operator " + name() + " from before ADIOS2 2.8");
    }
}
