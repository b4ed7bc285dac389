/** The engine that writes and reads HDF5. */
module org.jadios.hdf5 {
    requires transitive org.jadios;
    requires org.jadios.core;
    requires io.jhdf;
    requires static org.jspecify;

    // jhdf needs these, and has no module descriptor to say so.
    requires com.ning.compress.lzf;
    requires org.apache.commons.lang3;
    requires org.slf4j;

    provides org.jadios.core.engine.Format with
            org.jadios.hdf5.Hdf5Format;
}
