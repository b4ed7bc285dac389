/** The engine that streams steps between running jobs, in the protocol of ADIOS2's SST. */
module org.jadios.sst {
    requires transitive org.jadios;
    requires jdk.net;
    requires org.jadios.bp;
    requires org.jadios.core;
    requires static org.jspecify;

    provides org.jadios.core.engine.Format with
            org.jadios.sst.SstFormat;
}
