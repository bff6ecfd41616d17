using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using static Reflexa.Native;

namespace Reflexa
{
    /// <summary>A run of a diagram, for its whole audience. Calls from several threads take turns.</summary>
    public sealed class Simulation : IDisposable
    {
        // It is also the lock, which is held for as long as anything of the library's is being copied.
        readonly SimulationHandle handle;

        public IReadOnlyList<string> Members { get; }
        public IReadOnlyList<string> Sets { get; }
        public IReadOnlyList<Variable> Params { get; }
        public IReadOnlyList<Variable> Inputs { get; }
        public IReadOnlyList<Variable> Outputs { get; }
        public IReadOnlyList<Bone> Bones { get; }
        public IReadOnlyList<string> Shapes { get; }
        public IReadOnlyList<string> Warnings { get; }

        internal Simulation(SimulationHandle handle)
        {
            this.handle = handle;
            Members = Listed(List.Members, Name);
            Sets = Listed(List.Sets, Name);
            Params = Listed(List.Params, Described);
            Inputs = Listed(List.Inputs, Described);
            Outputs = Listed(List.Outputs, Described);
            Bones = Listed(List.Bones, entry => new Bone { Name = Name(entry), Parent = (int)entry.Parent });
            Shapes = Listed(List.Shapes, Name);
            Warnings = Listed(List.Warnings, Name);
        }

        /// <summary>The time of the last step, in seconds.</summary>
        public double Time => ReadClock().Time;

        public double StepSize => ReadClock().StepSize;

        public long StepsTaken => (long)ReadClock().StepsTaken;

        /// <summary>Whether the duration is over, or a block has stopped the run. Stepping may go on.</summary>
        public bool IsFinished => ReadClock().IsFinished != 0;

        public void Step(int steps = 1)
        {
            if (steps < 0)
            {
                throw new ArgumentOutOfRangeException(nameof(steps));
            }
            lock (handle) Check(reflexa_step(handle, (ulong)steps));
        }

        /// <summary>Computes the signals of the coming step, and leaves the state where it is.</summary>
        public void Preview()
        {
            lock (handle) Check(reflexa_preview(handle));
        }

        /// <summary>Takes one number for all, one row for everyone, or a row for each member.</summary>
        public void SetInput(string name, params double[] values)
        {
            lock (handle) Check(reflexa_set_input(handle, name, values, Length(values)));
        }

        /// <summary>As SetInput. The value wins over the members' sets.</summary>
        public void SetParam(string name, params double[] values)
        {
            lock (handle) Check(reflexa_set_param(handle, name, values, Length(values)));
        }

        /// <summary>Gives a member or a group other sets, named between spaces. Null means everyone.</summary>
        public void Swap(string member, string sets, double fade = 0)
        {
            lock (handle) Check(reflexa_swap(handle, member, sets, fade));
        }

        /// <summary>Gives a row for each member, in the array that you bring or else in a new one.</summary>
        public double[] Read(string name, double[] values = null)
        {
            lock (handle)
            {
                if (values == null)
                {
                    UIntPtr width;
                    Check(reflexa_width(handle, name, out width));
                    values = new double[Members.Count * (int)width];
                }
                Check(reflexa_read(handle, name, values, Length(values)));
                return values;
            }
        }

        /// <summary>What the members did during the last call of Step.</summary>
        public MemberAction[] Actions()
        {
            lock (handle)
            {
                IntPtr first;
                UIntPtr count;
                Check(reflexa_actions(handle, out first, out count));
                var actions = new MemberAction[(int)count];
                for (var i = 0; i < actions.Length; i++)
                {
                    actions[i] = Copied(At<Native.Action>(first, i));
                }
                return actions;
            }
        }

        /// <summary>Has the members move from the next step on, as they do on the stage.</summary>
        public void FollowPoses()
        {
            lock (handle) Check(reflexa_follow_poses(handle));
        }

        /// <summary>Gives a member's pose after the last step, in the one that you bring or a new one.</summary>
        public MemberPose Pose(int member, MemberPose pose = null)
        {
            pose = pose ?? new MemberPose { Bones = new Placement[Bones.Count], Shapes = new float[Shapes.Count] };
            Root root;
            lock (handle)
            {
                Check(reflexa_pose(
                    handle, (UIntPtr)(uint)member, out root,
                    pose.Bones, Length(pose.Bones), pose.Shapes, Length(pose.Shapes)));
            }
            pose.Root = root.Placement;
            pose.Size = root.Size;
            return pose;
        }

        /// <summary>Adds samples from -1 to 1 to the speaker's talk. Each step takes its share of them.</summary>
        public void Hear(float[] samples, int rate, int channels = 1)
        {
            lock (handle) Check(reflexa_hear(handle, samples, Length(samples), (uint)rate, (UIntPtr)(uint)channels));
        }

        /// <summary>The talk ends once the samples that are waiting have been heard.</summary>
        public void EndTalk()
        {
            lock (handle) Check(reflexa_end_talk(handle));
        }

        /// <summary>The run's state, for Restore. It has no talk and no poses.</summary>
        public byte[] Snapshot()
        {
            lock (handle)
            {
                IntPtr first;
                UIntPtr length;
                Check(reflexa_snapshot(handle, out first, out length));
                var bytes = new byte[(int)length];
                Marshal.Copy(first, bytes, 0, bytes.Length);
                return bytes;
            }
        }

        /// <summary>Goes to a snapshot of a run of the same diagram, cast, inputs and seed.</summary>
        public void Restore(byte[] snapshot)
        {
            lock (handle) Check(reflexa_restore(handle, snapshot, Length(snapshot)));
        }

        public void Dispose()
        {
            lock (handle) handle.Dispose();
        }

        Clock ReadClock()
        {
            Clock clock;
            lock (handle) Check(reflexa_clock(handle, out clock));
            return clock;
        }

        IReadOnlyList<T> Listed<T>(List list, Func<Entry, T> convert)
        {
            UIntPtr count;
            Check(reflexa_count(handle, list, out count));
            var items = new T[(int)count];
            for (var i = 0; i < items.Length; i++)
            {
                Entry entry;
                Check(reflexa_entry(handle, list, (UIntPtr)i, out entry));
                items[i] = convert(entry);
            }
            return Array.AsReadOnly(items);
        }

        static string Name(Entry entry) => Text(entry.Name);

        static Variable Described(Entry entry) => new Variable
        {
            Name = Name(entry), Unit = Text(entry.Unit), Doc = Text(entry.Doc), Width = (int)entry.Width,
        };

        static MemberAction Copied(Native.Action action)
        {
            var words = new Dictionary<string, string>();
            var values = new Dictionary<string, double[]>();
            for (var i = 0; i < (int)action.DetailCount; i++)
            {
                var detail = At<Detail>(action.Details, i);
                if (detail.Word != IntPtr.Zero)
                {
                    words[Text(detail.Name)] = Text(detail.Word);
                    continue;
                }
                var numbers = values[Text(detail.Name)] = new double[(int)detail.Length];
                Marshal.Copy(detail.Values, numbers, 0, numbers.Length);
            }
            return new MemberAction
            {
                Time = action.Time, Member = (int)action.Member, Name = Text(action.Name), Block = Text(action.Block),
                Words = words, Values = values,
            };
        }
    }
}
