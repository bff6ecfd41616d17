using System;
using System.Collections.Generic;
using UnityEngine;

namespace Reflexa
{
    /// <summary>Carries poses over to a humanoid, whatever the axes and lengths of its own bones.</summary>
    internal sealed class AvatarPoser
    {
        // In metres, of the stage's skeleton when it stands.
        const float HipsHeight = 0.93f;

        struct Shape
        {
            public int Index, IndexInMesh;
            public SkinnedMeshRenderer Mesh;
        }

        readonly Transform root;
        readonly Vector3 rootScale;
        readonly IReadOnlyList<Bone> skeleton;
        // Null for a bone that the avatar lacks.
        readonly Transform[] bones;
        // These two are against the root.
        readonly Quaternion[] restTurns, turns;
        readonly float legScale;
        readonly List<Shape> shapes = new List<Shape>();

        public AvatarPoser(Animator avatar, Simulation simulation, string[] shapePrefixes)
        {
            if (!avatar.isHuman)
            {
                throw new ArgumentException($"the avatar for {avatar.name} needs a humanoid rig");
            }
            root = avatar.transform;
            rootScale = root.localScale;
            skeleton = simulation.Bones;
            bones = new Transform[skeleton.Count];
            restTurns = new Quaternion[bones.Length];
            turns = new Quaternion[bones.Length];
            for (var i = 0; i < bones.Length; i++)
            {
                bones[i] = avatar.GetBoneTransform((HumanBodyBones)Enum.Parse(typeof(HumanBodyBones), skeleton[i].Name));
                if (bones[i] != null)
                {
                    restTurns[i] = Quaternion.Inverse(root.rotation) * bones[i].rotation;
                }
            }
            legScale = root.InverseTransformPoint(bones[0].position).y / HipsHeight;
            foreach (var mesh in avatar.GetComponentsInChildren<SkinnedMeshRenderer>())
            {
                foreach (var prefix in shapePrefixes)
                {
                    FindShapes(mesh, prefix, simulation.Shapes);
                }
            }
        }

        void FindShapes(SkinnedMeshRenderer mesh, string prefix, IReadOnlyList<string> names)
        {
            for (var i = 0; i < names.Count; i++)
            {
                var indexInMesh = mesh.sharedMesh.GetBlendShapeIndex(prefix + names[i]);
                if (indexInMesh >= 0)
                {
                    shapes.Add(new Shape { Index = i, IndexInMesh = indexInMesh, Mesh = mesh });
                }
            }
        }

        public void Apply(MemberPose pose)
        {
            root.localPosition = Place(pose.Root);
            root.localRotation = Turn(pose.Root);
            root.localScale = rootScale * pose.Size;
            bones[0].position = root.TransformPoint(Place(pose.Bones[0]) * legScale);
            for (var i = 0; i < bones.Length; i++)
            {
                var parent = skeleton[i].Parent;
                turns[i] = (parent < 0 ? Quaternion.identity : turns[parent]) * Turn(pose.Bones[i]);
                if (bones[i] != null)
                {
                    bones[i].rotation = root.rotation * turns[i] * restTurns[i];
                }
            }
            foreach (var shape in shapes)
            {
                shape.Mesh.SetBlendShapeWeight(shape.IndexInMesh, 100 * pose.Shapes[shape.Index]);
            }
        }

        static Vector3 Place(Placement placement) => new Vector3(placement.X, placement.Y, placement.Z);

        static Quaternion Turn(Placement placement) =>
            new Quaternion(placement.TurnX, placement.TurnY, placement.TurnZ, placement.TurnW);
    }
}
