package org.jadios.codec.png;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.InflaterInputStream;
import org.jadios.UnsupportedException;
import org.jadios.codec.BlockDescription;
import org.jadios.codec.OperatorCodec;
import org.jadios.codec.Payload;
import org.jadios.storage.MemoryBudget;
import org.jadios.storage.StoredBytes;

/**
 * Reads ADIOS2's {@code png} operator, which stores a non-interlaced PNG file whose unfiltered scan lines are the
 * block's bytes, with no byte
 * swap or colour conversion. (ImageIO would apply both, and needs the desktop module.)
 */
public final class PngCodec implements OperatorCodec {
    /** ADIOS2's number for the operator. */
    public static final int OPERATOR = 4;

    /** The bytes before the file since ADIOS2 2.8: the common header, the payload's size, and libpng's version. */
    private static final int HEADER = 15;

    private static final long SIGNATURE = 0x89504e470d0a1a0aL;
    private static final int IHDR = 0x49484452;
    private static final int IDAT = 0x49444154;
    private static final int AFTER_IHDR = 33;

    @Override
    public String name() {
        return "png";
    }

    @Override
    public int operatorId() {
        return OPERATOR;
    }

    @Override
    public StoredBytes open(Payload payload, BlockDescription block) {
        return openFile(payload.from(HEADER), block);
    }

    @Override
    public StoredBytes openHeaderless(Payload payload, ByteBuffer metadata, BlockDescription block) {
        return openFile(payload, block);
    }

    private static StoredBytes openFile(Payload file, BlockDescription block) {
        ByteBuffer header = file.fetch(0, AFTER_IHDR).order(ByteOrder.BIG_ENDIAN);
        int width = header.getInt(16);
        int height = header.getInt(20);
        int channels = switch (header.get(25)) {
            case 0, 3 -> 1;
            case 4 -> 2;
            case 2 -> 3;
            case 6 -> 4;
            default -> 0;
        };
        int bits = channels * header.get(24);
        if (header.getLong(0) != SIGNATURE
                || header.getInt(12) != IHDR
                || header.get(28) != 0
                || Math.min(width, height) < 1
                || bits < 1
                || bits > 64) {
            throw file.damaged("it does not begin like a non-interlaced PNG file");
        }
        long line = ((long) width * bits + 7) / 8;
        long size = block.plainSize();
        if (size % height != 0 || size / height != line) {
            throw new UnsupportedException(("The png image has %s lines of %s bytes, but the block has %s bytes: it was"
                            + " written with a color_type or bit_depth that does not fit its elements")
                    .formatted(height, line, size));
        }
        return file.decodeWhole(size, block.order(), into -> {
            byte[] above = MemoryBudget.newBytes(line, "A line of a png block");
            byte[] current = MemoryBudget.newBytes(line, "A line of a png block");
            try (DataInputStream in = new DataInputStream(new InflaterInputStream(imageData(file)))) {
                for (int y = 0; y < height; y++) {
                    int filter = in.readUnsignedByte();
                    in.readFully(current);
                    unfilter(filter, current, above, (bits + 7) / 8);
                    into.fill(y * line, line, new ByteArrayInputStream(current));
                    System.arraycopy(current, 0, above, 0, current.length);
                }
                // zlib verifies its checksum only when it reaches the stream's end.
                if (in.read() >= 0) {
                    throw file.damaged("it has more than its " + height + " lines");
                }
            }
        });
    }

    /** Returns the contents of the IDAT chunks, joined. A PNG chunk is a length, a type, the content and a CRC. */
    private static InputStream imageData(Payload file) {
        DataInputStream chunks = new DataInputStream(file.from(AFTER_IHDR - 4).stream());
        return new InputStream() {
            private long left;

            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
            }

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                while (left == 0) {
                    chunks.readInt();
                    left = Integer.toUnsignedLong(chunks.readInt());
                    if (chunks.readInt() != IDAT) {
                        chunks.skipNBytes(left);
                        left = 0;
                    }
                }
                int count = (int) Math.min(length, left);
                chunks.readFully(into, offset, count);
                left -= count;
                return count;
            }
        };
    }

    private static void unfilter(int filter, byte[] line, byte[] above, int pixel) throws IOException {
        for (int i = 0; i < line.length && filter != 0; i++) {
            int left = i < pixel ? 0 : line[i - pixel] & 0xff;
            int up = above[i] & 0xff;
            int predicted = switch (filter) {
                case 1 -> left;
                case 2 -> up;
                case 3 -> (left + up) / 2;
                case 4 -> paeth(left, up, i < pixel ? 0 : above[i - pixel] & 0xff);
                default -> throw new IOException("a line has the unknown filter " + filter);
            };
            line[i] = (byte) (line[i] + predicted);
        }
    }

    private static int paeth(int left, int up, int corner) {
        int fromLeft = Math.abs(up - corner);
        int fromUp = Math.abs(left - corner);
        int fromCorner = Math.abs(left + up - 2 * corner);
        if (fromLeft <= fromUp && fromLeft <= fromCorner) {
            return left;
        }
        return fromUp <= fromCorner ? up : corner;
    }
}
