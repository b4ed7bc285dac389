/** The codecs that the engines share. Only a program that adds a codec or an engine uses it directly. */
module org.jadios.codec {
    requires transitive org.jadios.storage;
    requires com.github.luben.zstd_jni;
    requires org.apache.commons.compress;
    requires org.lz4.java;
    requires static org.jspecify;

    exports org.jadios.codec;
    exports org.jadios.parameter;
    exports org.jadios.codec.deflate to
            org.jadios.hdf5;
    exports org.jadios.codec.shuffle to
            org.jadios.hdf5;

    uses org.jadios.codec.Codec;

    provides org.jadios.codec.Codec with
            org.jadios.codec.blosc.BloscCodec,
            org.jadios.codec.bzip2.Bzip2Codec,
            org.jadios.codec.zfp.ZfpCodec,
            org.jadios.codec.png.PngCodec,
            org.jadios.codec.plain.NullCodec,
            org.jadios.codec.deflate.DeflateCodec,
            org.jadios.codec.zstd.ZstdCodec;
}
