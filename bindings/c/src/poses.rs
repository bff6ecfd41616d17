//! The members as the stage has them.

use crate::simulation::ReflexaSimulation;
use crate::status::{ReflexaStatus, exclusive, guarded, place, room};

/// A place and a turn, as Unity has them: in metres, with x to the right, y up and z ahead.
#[repr(C)]
pub struct ReflexaPlacement {
    /// x, y and z.
    pub place: [f32; 3],
    /// A quaternion: x, y, z and w.
    pub turn: [f32; 4],
}

/// Where a member is.
#[repr(C)]
pub struct ReflexaRoot {
    /// Of the point between its feet, in the scene.
    pub placement: ReflexaPlacement,
    /// 1 for an adult, and 0 for a member that has no body.
    pub size: f32,
}

impl From<[f32; 7]> for ReflexaPlacement {
    fn from([x, y, z, turn @ ..]: [f32; 7]) -> Self {
        Self { place: [x, y, z], turn }
    }
}

/// Has the members move from the next step on. Call it before the first, to get just what the stage shows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn reflexa_follow_poses(simulation: *mut ReflexaSimulation) -> ReflexaStatus {
    guarded(|| {
        let own = unsafe { exclusive(simulation, "simulation") }?;
        own.session.follow_poses(own.mapping.clone());
        Ok(())
    })
}

/// Gives a member's pose after the last step. The counts are those of REFLEXA_BONES and REFLEXA_SHAPES.
/// A bone is placed against its parent, or the hips against the root, and has no turn in a T-pose. A shape is
/// from 0 to 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn reflexa_pose(
    simulation: *mut ReflexaSimulation,
    member: usize,
    root: *mut ReflexaRoot,
    bones: *mut ReflexaPlacement,
    bone_count: usize,
    shapes: *mut f32,
    shape_count: usize,
) -> ReflexaStatus {
    guarded(|| {
        let posed = unsafe { exclusive(simulation, "simulation") }?.session.pose(member)?;
        let bones = unsafe { room(bones, bone_count, posed.bones.len(), "bones") }?;
        unsafe { room(shapes, shape_count, posed.shapes.len(), "shapes") }?.copy_from_slice(&posed.shapes);
        unsafe { place(root, "root") }?.write(ReflexaRoot { placement: posed.root.into(), size: posed.size });
        for (bone, placement) in bones.iter_mut().zip(posed.bones) {
            *bone = placement.into();
        }
        Ok(())
    })
}
