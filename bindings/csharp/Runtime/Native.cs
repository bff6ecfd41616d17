// What reflexa.h declares. Nothing here is public.

using System;
using System.Runtime.InteropServices;

namespace Reflexa
{
    internal sealed class SetupHandle : SafeHandle
    {
        public SetupHandle() : base(IntPtr.Zero, true) { }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            Native.reflexa_setup_free(handle);
            return true;
        }
    }

    internal sealed class SimulationHandle : SafeHandle
    {
        public SimulationHandle() : base(IntPtr.Zero, true) { }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            Native.reflexa_free(handle);
            return true;
        }
    }

    internal static class Native
    {
        const string Library = "reflexa_c";
        const UnmanagedType Utf8 = UnmanagedType.LPUTF8Str;

        internal enum List { Members, Sets, Params, Inputs, Outputs, Bones, Shapes, Warnings }

        [StructLayout(LayoutKind.Sequential)]
        internal struct Entry
        {
            public IntPtr Name, Unit, Doc;
            public UIntPtr Width;
            public IntPtr Parent;
        }

        [StructLayout(LayoutKind.Sequential)]
        internal struct Detail
        {
            public IntPtr Name, Word, Values;
            public UIntPtr Length;
        }

        [StructLayout(LayoutKind.Sequential)]
        internal struct Action
        {
            public double Time;
            public UIntPtr Member;
            public IntPtr Name, Block, Details;
            public UIntPtr DetailCount;
        }

        [StructLayout(LayoutKind.Sequential)]
        internal struct Root
        {
            public Placement Placement;
            public float Size;
        }

        [StructLayout(LayoutKind.Sequential)]
        internal struct Clock
        {
            public double Time, StepSize;
            public ulong StepsTaken;
            public byte IsFinished;
        }

        internal static string Text(IntPtr text) => Marshal.PtrToStringUTF8(text);

        internal static UIntPtr Length(Array array) => (UIntPtr)(array?.Length ?? 0);

        internal static T At<T>(IntPtr first, int index) =>
            Marshal.PtrToStructure<T>(first + index * Marshal.SizeOf<T>());

        internal static void Check(int status)
        {
            if (status != 0)
            {
                throw new ReflexaException(Text(reflexa_message()));
            }
        }

        [DllImport(Library)]
        static extern IntPtr reflexa_message();

        [DllImport(Library)]
        internal static extern int reflexa_setup_new(
            [MarshalAs(Utf8)] string diagram, [MarshalAs(Utf8)] string contents, out SetupHandle setup);

        [DllImport(Library)]
        internal static extern int reflexa_setup_option(
            SetupHandle setup, [MarshalAs(Utf8)] string name, [MarshalAs(Utf8)] string value);

        [DllImport(Library)]
        internal static extern void reflexa_setup_free(IntPtr setup);

        [DllImport(Library)]
        internal static extern int reflexa_load(SetupHandle setup, out SimulationHandle simulation);

        [DllImport(Library)]
        internal static extern void reflexa_free(IntPtr simulation);

        [DllImport(Library)]
        internal static extern int reflexa_count(SimulationHandle simulation, List list, out UIntPtr count);

        [DllImport(Library)]
        internal static extern int reflexa_entry(
            SimulationHandle simulation, List list, UIntPtr index, out Entry entry);

        [DllImport(Library)]
        internal static extern int reflexa_step(SimulationHandle simulation, ulong steps);

        [DllImport(Library)]
        internal static extern int reflexa_preview(SimulationHandle simulation);

        [DllImport(Library)]
        internal static extern int reflexa_clock(SimulationHandle simulation, out Clock clock);

        [DllImport(Library)]
        internal static extern int reflexa_set_input(
            SimulationHandle simulation, [MarshalAs(Utf8)] string name, double[] values, UIntPtr length);

        [DllImport(Library)]
        internal static extern int reflexa_set_param(
            SimulationHandle simulation, [MarshalAs(Utf8)] string name, double[] values, UIntPtr length);

        [DllImport(Library)]
        internal static extern int reflexa_swap(
            SimulationHandle simulation, [MarshalAs(Utf8)] string member, [MarshalAs(Utf8)] string sets, double fade);

        [DllImport(Library)]
        internal static extern int reflexa_width(
            SimulationHandle simulation, [MarshalAs(Utf8)] string name, out UIntPtr width);

        [DllImport(Library)]
        internal static extern int reflexa_read(
            SimulationHandle simulation, [MarshalAs(Utf8)] string name, [Out] double[] values, UIntPtr length);

        [DllImport(Library)]
        internal static extern int reflexa_actions(SimulationHandle simulation, out IntPtr actions, out UIntPtr count);

        [DllImport(Library)]
        internal static extern int reflexa_follow_poses(SimulationHandle simulation);

        [DllImport(Library)]
        internal static extern int reflexa_pose(
            SimulationHandle simulation, UIntPtr member, out Root root,
            [Out] Placement[] bones, UIntPtr boneCount, [Out] float[] shapes, UIntPtr shapeCount);

        [DllImport(Library)]
        internal static extern int reflexa_hear(
            SimulationHandle simulation, float[] samples, UIntPtr length, uint rate, UIntPtr channels);

        [DllImport(Library)]
        internal static extern int reflexa_end_talk(SimulationHandle simulation);

        [DllImport(Library)]
        internal static extern int reflexa_snapshot(SimulationHandle simulation, out IntPtr bytes, out UIntPtr length);

        [DllImport(Library)]
        internal static extern int reflexa_restore(SimulationHandle simulation, byte[] bytes, UIntPtr length);
    }
}
