/** The codecs that the engines share. Only a program that adds a codec or an engine uses it directly. */
module org.jadios.codec {
    requires transitive org.jadios.storage;
    requires com.github.luben.zstd_jni;
    requires org.apache.commons.compress;
    requires org.lz4.java;
    requires static org.jspecify;

    exports org.jadios.codec;
    exports org.jadios.codec.registry;
    exports org.jadios.parameter;
    exports org.jadios.codec.plain to
            org.jadios.core;
    exports org.jadios.codec.shuffle to
            org.jadios.hdf5;

    uses org.jadios.codec.Codec;
}
