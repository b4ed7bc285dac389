package org.jadios.codec.blosc;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jadios.codec.BlockDescription;
import org.jadios.codec.Encoder;
import org.jadios.codec.EncodingCodec;
import org.jadios.codec.FilterEncoder;
import org.jadios.codec.Payload;
import org.jadios.codec.blosc.BloscEncoder.Compressor;
import org.jadios.codec.blosc.BloscEncoder.Filter;
import org.jadios.codec.blosc.BloscEncoder.Shuffle;
import org.jadios.parameter.ConfigEntry;
import org.jadios.parameter.OperationEntry;
import org.jadios.parameter.Spelling;
import org.jadios.storage.StoredBytes;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes Blosc as ADIOS2's operator and as HDF5's filter, and checks the parameters of its operations. The
 * operation {@code zstd} is short for {@code blosc} with that compressor.
 *
 * <p>A chunk of the filter is one Blosc chunk. Only a writer needs the filter's parameters:
 *
 * <pre>
 * parameter  0, 1      2             3                 4      5        6
 *            versions  element size  bytes of a chunk  level  shuffle  compressor
 * </pre>
 */
public final class BloscCodec implements EncodingCodec, FilterEncoder {
    /** The number that The HDF Group registered for the filter. */
    public static final int FILTER = 32001;

    /** ADIOS2's number for the operator. */
    public static final int OPERATOR = 0;

    @Override
    public String name() {
        return "blosc";
    }

    @Override
    public int operatorId() {
        return OPERATOR;
    }

    @Override
    public StoredBytes open(Payload payload, BlockDescription block) {
        return BloscReader.open(payload, block);
    }

    @Override
    public StoredBytes openHeaderless(Payload payload, ByteBuffer metadata, BlockDescription block) {
        return BloscReader.openHeaderless(payload, block);
    }

    @Override
    public List<String> parameterNames() {
        return List.of(
                "compressor",
                "clevel",
                "compression_level",
                "doshuffle",
                "blocksize",
                "threshold",
                "nthreads",
                "hdf5filter");
    }

    @Override
    public Encoder encoder(OperationEntry operation, Consumer<String> warnings) {
        boolean zstd = operation.operator().normalizedValue().equals("zstd");
        // Empty stands for ADIOS2's default, blosclz.
        Optional<Compressor> compressor = zstd ? Optional.of(Compressor.ZSTD) : Optional.empty();
        int level = 1;
        Shuffle shuffle = Shuffle.BYTE;
        int blockSize = 0;
        long threshold = BloscWriter.LEAST_THRESHOLD;
        int threads = 0;
        Filter filter = Filter.DEFLATE;
        ConfigEntry filterEntry = null;
        for (ConfigEntry given : operation.parameters()) {
            switch (Spelling.normalize(given.key())) {
                case "compressor" ->
                    compressor = zstd ? given.choice(List.of(Map.entry("zstd", compressor))) : compressor(given);
                case "clevel", "compression_level" -> level = given.integer(0, 9);
                case "doshuffle" -> shuffle = shuffle(given);
                case "blocksize" -> blockSize = (int) given.bytes(1 << 30);
                case "threshold" -> threshold = Math.max(BloscWriter.LEAST_THRESHOLD, given.bytes(Long.MAX_VALUE));
                case "nthreads" -> threads = given.threads();
                case "hdf5filter" -> {
                    filter = given.choice(List.of(
                            Map.entry("deflate", Filter.DEFLATE),
                            Map.entry("zstd", Filter.ZSTD),
                            Map.entry("blosc", Filter.BLOSC)));
                    filterEntry = given;
                }
                default -> throw new IllegalArgumentException("Not a blosc parameter: " + given.key());
            }
        }
        if (filterEntry != null && filter == Filter.ZSTD && compressor.orElse(null) != Compressor.ZSTD) {
            throw filterEntry.invalid("deflate or blosc, unless the compressor is zstd");
        }
        if (compressor.isEmpty()) {
            warnings.accept(operation
                    .operator()
                    .message("writing " + Spelling.quote(operation.variable())
                            + " with lz4 in place of blosclz, which jadios only reads; set 'compressor' to choose"));
        }
        return new BloscEncoder(
                compressor.orElse(Compressor.LZ4), level, shuffle, blockSize, threshold, threads, filter);
    }

    private static Optional<Compressor> compressor(ConfigEntry given) {
        return given.<Optional<Compressor>>choice(List.of(
                Map.entry("zstd", Optional.of(Compressor.ZSTD)),
                Map.entry("lz4", Optional.of(Compressor.LZ4)),
                Map.entry("lz4hc", Optional.of(Compressor.LZ4HC)),
                Map.entry("zlib", Optional.of(Compressor.ZLIB)),
                Map.entry("blosclz", Optional.empty())));
    }

    private static Shuffle shuffle(ConfigEntry given) {
        return switch (given.normalizedValue()) {
            case "blosc_noshuffle", "noshuffle", "0" -> Shuffle.NONE;
            case "blosc_shuffle", "shuffle", "1" -> Shuffle.BYTE;
            case "blosc_bitshuffle", "bitshuffle", "2" -> Shuffle.BIT;
            default -> throw given.invalid("one of BLOSC_SHUFFLE, BLOSC_BITSHUFFLE, BLOSC_NOSHUFFLE");
        };
    }

    @Override
    public int hdf5FilterId() {
        return FILTER;
    }

    @Override
    public byte[] decodeChunk(byte[] stored, long[] parameters, int maxSize) {
        Payload payload = Payload.of(name(), stored);
        BloscChunk chunk = new BloscChunk(payload);
        if (chunk.header().plainSize() > maxSize) {
            throw payload.damaged("it claims " + chunk.header().plainSize() + " bytes");
        }
        return chunk.readAll();
    }

    @Override
    public long[] parametersFor(long[] parameters, long[] chunkShape) {
        long[] complete = parameters.clone();
        complete[3] = BlockDescription.bytes(chunkShape, (int) parameters[2]);
        return complete;
    }

    @Override
    public byte @Nullable [] encodeChunk(byte[] plain, long[] parameters) {
        // Another program's dataset may have fewer parameters, and its chunks are then left as they are.
        if (parameters.length < 7 || parameters[2] < 1 || parameters[2] > 0xff) {
            return null;
        }
        return BloscWriter.encodeChunk(plain, (int) parameters[2], BloscEncoder.ofFilter(parameters));
    }
}
