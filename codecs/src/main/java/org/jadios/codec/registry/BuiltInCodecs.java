package org.jadios.codec.registry;

import java.util.List;
import org.jadios.codec.EncodingCodec;
import org.jadios.codec.FilterCodec;
import org.jadios.codec.OperatorCodec;
import org.jadios.codec.bitshuffle.BitshuffleCodec;
import org.jadios.codec.blosc.Blosc2Codec;
import org.jadios.codec.blosc.BloscCodec;
import org.jadios.codec.bzip2.Bzip2Codec;
import org.jadios.codec.deflate.DeflateCodec;
import org.jadios.codec.lz4.Lz4Codec;
import org.jadios.codec.lzf.LzfCodec;
import org.jadios.codec.plain.NullCodec;
import org.jadios.codec.png.PngCodec;
import org.jadios.codec.sz3.Sz3Codec;
import org.jadios.codec.szip.SzipCodec;
import org.jadios.codec.zfp.ZfpCodec;
import org.jadios.codec.zstd.ZstdCodec;
import org.jspecify.annotations.Nullable;

/**
 * Creates the codecs of this module by id or by name. Only the class of the one that is asked for is loaded, and the class
 * path is not searched, which would cost a new process more than its first read.
 */
final class BuiltInCodecs {
    static final List<String> OPERATORS = List.of("blosc", "bzip2", "zfp", "png", "null");
    static final List<String> OPERATIONS = List.of("blosc", "zstd", "zfp");

    private BuiltInCodecs() {}

    static @Nullable OperatorCodec forOperator(int id) {
        return switch (id) {
            case BloscCodec.OPERATOR -> new BloscCodec();
            case Bzip2Codec.OPERATOR -> new Bzip2Codec();
            case ZfpCodec.OPERATOR -> new ZfpCodec();
            case PngCodec.OPERATOR -> new PngCodec();
            case NullCodec.OPERATOR -> new NullCodec();
            default -> null;
        };
    }

    static @Nullable OperatorCodec forOperator(String name) {
        return switch (name) {
            case "blosc" -> new BloscCodec();
            case "bzip2" -> new Bzip2Codec();
            case "zfp" -> new ZfpCodec();
            case "png" -> new PngCodec();
            case "null" -> new NullCodec();
            default -> null;
        };
    }

    static @Nullable EncodingCodec forOperation(String name) {
        return switch (name) {
            case "blosc", "zstd" -> new BloscCodec();
            case "zfp" -> new ZfpCodec();
            default -> null;
        };
    }

    static @Nullable FilterCodec forHdf5Filter(int id) {
        return switch (id) {
            case DeflateCodec.FILTER -> new DeflateCodec();
            case SzipCodec.FILTER -> new SzipCodec();
            case Bzip2Codec.FILTER -> new Bzip2Codec();
            case LzfCodec.FILTER -> new LzfCodec();
            case BloscCodec.FILTER -> new BloscCodec();
            case Lz4Codec.FILTER -> new Lz4Codec();
            case BitshuffleCodec.FILTER -> new BitshuffleCodec();
            case ZfpCodec.FILTER -> new ZfpCodec();
            case ZstdCodec.FILTER -> new ZstdCodec();
            case Sz3Codec.FILTER -> new Sz3Codec();
            case Blosc2Codec.FILTER -> new Blosc2Codec();
            default -> null;
        };
    }
}
