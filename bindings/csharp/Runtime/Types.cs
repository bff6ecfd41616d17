// What a simulation hands out.

using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Reflexa
{
    /// <summary>A problem, in the words of the reflexa command.</summary>
    public sealed class ReflexaException : Exception
    {
        internal ReflexaException(string message) : base(message) { }
    }

    /// <summary>A param, an input or an output.</summary>
    public sealed class Variable
    {
        public string Name { get; internal set; }
        public string Unit { get; internal set; }
        public string Doc { get; internal set; }
        /// <summary>How many numbers each member has of it.</summary>
        public int Width { get; internal set; }
    }

    /// <summary>Something that a member did.</summary>
    public sealed class MemberAction
    {
        public double Time { get; internal set; }
        /// <summary>An index into Simulation.Members.</summary>
        public int Member { get; internal set; }
        public string Name { get; internal set; }
        public string Block { get; internal set; }
        public IReadOnlyDictionary<string, string> Words { get; internal set; }
        public IReadOnlyDictionary<string, double[]> Values { get; internal set; }
    }

    public sealed class Bone
    {
        /// <summary>As in Unity's HumanBodyBones.</summary>
        public string Name { get; internal set; }
        /// <summary>The index of an earlier bone, or -1 for the hips.</summary>
        public int Parent { get; internal set; }
    }

    /// <summary>A place in metres and a turn as a quaternion, in Unity's axes.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Placement
    {
        public float X, Y, Z;
        public float TurnX, TurnY, TurnZ, TurnW;
    }

    /// <summary>A member as the stage shows it. Keep one and fill it anew, so that a frame makes no garbage.</summary>
    public sealed class MemberPose
    {
        /// <summary>The point between its feet, in the scene.</summary>
        public Placement Root { get; internal set; }
        /// <summary>1 for an adult, and 0 for a member that has no body.</summary>
        public float Size { get; internal set; }
        /// <summary>For each of Simulation.Bones, against its parent. No bone has a turn in a T-pose.</summary>
        public Placement[] Bones { get; internal set; }
        /// <summary>For each of Simulation.Shapes, from 0 to 1.</summary>
        public float[] Shapes { get; internal set; }
    }
}
