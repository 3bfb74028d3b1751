// Numbers the invocations of a dispatch, which has several rows of workgroups if it is large.

#import constants

fn invocation(id: vec3u) -> u32 {
    return id.x + id.y * (GROUPS_PER_ROW * WORKGROUP_SIZE);
}
